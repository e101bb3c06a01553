/* Reads the numbers in the C++ objects that a function returns or is lent: pairs, optionals, complex numbers and
   containers. hg_fp_watch(function) is called as the function is, and hands each number to hg_fp_output. */
#ifdef __cplusplus
#if __cplusplus >= 201703L
#include <type_traits>

/* `bytes` is the size of a real, 0 for a whole number, and -1 for something that cannot be read. */
extern "C" void hg_fp_output(long double number, int bytes);

template <typename T>
void hg_fp_read(const T& x);

template <typename T>
auto hg_fp_parts(const T& x, int) -> decltype((void)x.first, (void)x.second) {
  hg_fp_read(x.first), hg_fp_read(x.second);
}
template <typename T>
auto hg_fp_parts(const T& x, int) -> decltype((void)x.real(), (void)x.imag()) {
  hg_fp_read(x.real()), hg_fp_read(x.imag());
}
template <typename T>
auto hg_fp_parts(const T& x, int) -> decltype((void)x.has_value(), (void)*x) {
  hg_fp_output(x.has_value(), 0);
  if (x.has_value()) hg_fp_read(*x);
}
template <typename T>
auto hg_fp_parts(const T& x, int) -> decltype((void)x.size(), (void)x.begin()) {
  hg_fp_output(x.size(), 0);
  for (const auto& element : x) hg_fp_read(element);
}
template <typename T>
void hg_fp_parts(const T&, long) {
  hg_fp_output(0, -1);
}

template <typename T>
void hg_fp_read(const T& x) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    hg_fp_output((long double)x, std::is_floating_point_v<T> ? sizeof x : 0);
  } else {
    hg_fp_parts(x, 0);
  }
}

template <typename Result, typename... Parameters>
auto hg_fp_watch(Result (*function)(Parameters...)) {
  return [function](Parameters... arguments) -> Result {
    const auto read_lent = [&] {
      ((std::is_reference_v<Parameters> && !std::is_trivially_copyable_v<std::remove_reference_t<Parameters>>
            ? hg_fp_read(arguments)
            : void()),
       ...);
    };
    if constexpr (std::is_void_v<Result>) {
      function(static_cast<Parameters&&>(arguments)...);
      read_lent();
    } else {
      Result result = function(static_cast<Parameters&&>(arguments)...);
      hg_fp_read(result);
      read_lent();
      return result;
    }
  };
}
#else
#define hg_fp_watch(function) (hg_fp_output(0, -1), function)
extern "C" void hg_fp_output(long double number, int bytes);
#endif
#endif
