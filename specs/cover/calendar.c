/* An example for `harnessgen cover`. It needs no annotation. */
#include <stddef.h>
#include <string.h>

struct date {
  int year, month, day;
};

int days_in_month(const struct date* date) {
  static const int days[12] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  if (date->month < 1 || date->month > 12) return -1;
  if (date->month == 2 && date->year % 4 == 0 && (date->year % 100 != 0 || date->year % 400 == 0)) return 29;
  return days[date->month - 1];
}

/* The minutes that a zone such as "UTC" or "+0130" is ahead by, or -9999. */
int zone_offset(const char* text, size_t length) {
  if (length == 3 && memcmp(text, "UTC", 3) == 0) return 0;
  if (length != 5 || (text[0] != '+' && text[0] != '-')) return -9999;
  int number = 0;
  for (size_t i = 1; i < length; i++) {
    if (text[i] < '0' || text[i] > '9') return -9999;
    number = number * 10 + text[i] - '0';
  }
  if (number == 1245) return 765; /* The Chatham Islands. */
  if (number > 1400 || number % 100 % 30 != 0) return -9999;
  return (text[0] == '-' ? -1 : 1) * (number / 100 * 60 + number % 100);
}
