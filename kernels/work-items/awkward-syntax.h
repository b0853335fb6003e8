#pragma once

int sum_of(const int two[2]) {
  return two[0] + two[1];
}
