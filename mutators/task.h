// A coroutine that another can await. Strategies are written as plain loops that await each execution, and Search
// turns them into ask and tell.
#pragma once

#include <array>
#include <coroutine>
#include <exception>
#include <utility>

namespace harnessgen {

// Reuses coroutine frames, because a sanitizer's malloc costs as much as an execution.
class FrameCache {
 public:
  static void* operator new(size_t size) {
    void*& head = List(size);
    return head ? std::exchange(head, *static_cast<void**>(head)) : ::operator new((size / kStep + 1) * kStep);
  }
  static void operator delete(void* frame, size_t size) {
    *static_cast<void**>(frame) = std::exchange(List(size), frame);
  }

 private:
  static constexpr size_t kStep = 256;
  static void*& List(size_t size) {
    static thread_local std::array<void*, 64> lists{};
    return lists.at(size / kStep);
  }
};

// It starts when awaited. Destroying it abandons it, with all that it awaits.
template <typename T>
class [[nodiscard]] Task {
 public:
  struct promise_type : FrameCache {
    T result{};
    std::coroutine_handle<> caller = std::noop_coroutine();

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    auto final_suspend() noexcept {
      struct Return : std::suspend_always {
        std::coroutine_handle<> await_suspend(Handle done) noexcept { return done.promise().caller; }
      };
      return Return{};
    }
    void return_value(T value) { result = std::move(value); }
    void unhandled_exception() { std::terminate(); }
  };
  using Handle = std::coroutine_handle<promise_type>;

  Task() = default;
  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Task() {
    if (handle_) handle_.destroy();
  }

  std::coroutine_handle<> handle() const { return handle_; }
  bool done() const { return !handle_ || handle_.done(); }

  bool await_ready() const { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) {
    handle_.promise().caller = caller;
    return handle_;
  }
  T await_resume() { return std::move(handle_.promise().result); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace harnessgen
