// RUN: cover --budget 5000x --gtest
// OUTPUT: \n22 of 22 branch outcomes
// THEN: cd harnessgen-out/tests && c++ bank_Account_Withdraw_test.cpp bank_Account_Withdraw_gtest.cpp -lgtest_main -lgtest -o test && ./test
#include <array>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace bank {

class Account {
 public:
  explicit Account(const std::string& owner) : owner_(owner) {}
  void Deposit(short amount) { balance_ += amount; }
  bool Withdraw(int amount) {
    if (amount > balance_) throw std::range_error(owner_);
    return balance_ == 1234 ? true : false;
  }

 private:
  std::string owner_;
  int balance_ = 0;
};

template <typename T>
struct Box {
  virtual ~Box() = default;
  bool Empty() const { return !content; }
  T* content = nullptr;
};

// No harness can name a Box<Key>.
class Vault {
 public:
  bool Open() const { return box_.Empty(); }

 private:
  struct Key {};
  Box<Key> box_;
};

template <typename T>
int Sign(T x) {
  return x < 0 ? -1 : 1;
}

int Fee(const std::vector<int>& amounts) { return amounts.size() == 3 && amounts[2] == -40 ? Sign(amounts[0]) : 0; }
int Fee(std::optional<int> amount) { return amount && *amount == 8080 ? 1 : 0; }
int Fee(std::unique_ptr<long> amount) { return amount && *amount == 77 ? 1 : 0; }
int Rate(std::pair<int, int> ratio, const std::array<char, 3>& currency) {
  return ratio.second == 99 && currency[1] == 'U' ? 1 : 0;
}

}  // namespace bank
