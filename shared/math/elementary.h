// Elementary functions that give the same bits on every compiler and processor, which the C
// library's do not. They use only + - * / sqrt and exact operations.
//
// Results are within one unit in the last place (two for asin and acos) for arguments of any size.
// Powers and logarithms that a double can hold exactly, such as 10^3, are exact. Zeros, infinities
// and arguments outside the domain behave as in C.
#pragma once

#define ELEMENTARY_PI 3.14159265358979323846

double elementary_sin(double x);
double elementary_cos(double x);
double elementary_tan(double x);
double elementary_asin(double x);
double elementary_acos(double x);
double elementary_atan2(double y, double x);

double elementary_exp(double x);
double elementary_log(double x);
double elementary_log_base(double x, double base);
double elementary_pow(double base, double exponent);
