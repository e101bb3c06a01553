#include "src/jd2cal.c"

int day_of_month(double date, double offset) {
  int year, month, day = 0;
  double fraction;
  eraJd2cal(date, offset, &year, &month, &day, &fraction);
  return day;
}
