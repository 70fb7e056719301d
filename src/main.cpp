#include <iostream>

#include "benched/cli/cli.h"

int main(int argc, char** argv) {
  return benched::cli::run({argv, argv + argc}, std::cout, std::cerr);
}
