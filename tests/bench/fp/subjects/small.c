/* Small predicates of everyday kinds. REAL is float or double. */
#include <tgmath.h>

int real_roots(REAL a, REAL b, REAL c) {
  const REAL discriminant = b * b - 4 * a * c;
  return discriminant < 0 ? 0 : discriminant > 0 ? 2 : 1;
}

int over_power(REAL volts, REAL amps) { return volts * amps > 1500; }

int turns_left(REAL px, REAL py, REAL qx, REAL qy, REAL rx, REAL ry) {
  return (qx - px) * (ry - py) > (qy - py) * (rx - px);
}

int perpendicular(REAL ax, REAL ay, REAL bx, REAL by) { return ax * bx + ay * by == 0; }

int is_unit(REAL x, REAL y, REAL z) { return fabs(x * x + y * y + z * z - 1) < (REAL)0x1p-12; }

int in_band(REAL frequency, REAL gain, REAL ceiling) {
  if (frequency < 440 || frequency > 440.125) return -1;
  return gain / frequency > ceiling;
}

int years_to_double(REAL balance, REAL interest) {
  int years = 0;
  for (REAL sum = balance; sum < 2 * balance && years < 50; sum += interest) ++years;
  return years;
}

int bucket(REAL value, REAL low, REAL width) {
  if (width < 1 || fabs(value - low) > 100) return -1;
  return (int)((value - low) / width);
}

int spheres_touch(REAL ax, REAL ay, REAL az, REAL ar, REAL bx, REAL by, REAL bz, REAL br) {
  return sqrt((ax - bx) * (ax - bx) + (ay - by) * (ay - by) + (az - bz) * (az - bz)) <= ar + br;
}

int has_decayed(REAL rate, REAL time, REAL left) { return exp(-rate * time) < left; }

int right_handed(REAL a, REAL b, REAL c, REAL d, REAL e, REAL f, REAL g, REAL h, REAL i) {
  return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) > 0;
}

int cubic_positive(REAL x, REAL a, REAL b, REAL c) { return ((x + a) * x + b) * x + c > 0; }

int has_spread(REAL a, REAL b, REAL c, REAL limit) {
  const REAL mean = (a + b + c) / 3;
  return (a * a + b * b + c * c) / 3 - mean * mean > limit;
}

int is_fever(REAL fahrenheit, REAL limit) { return (fahrenheit - 32) * 5 / 9 >= limit; }

int loses_bits(REAL sum, REAL term) { return (sum + term) - sum != term; }

int floats(REAL mass, REAL cargo, REAL volume, REAL density) { return (mass + cargo) / volume < density; }
