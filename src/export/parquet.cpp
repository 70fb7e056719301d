#include "benched/export/parquet.h"

#include "benched/base/error.h"
#include "benched/measure/target.h"
#include "benched/os/output_file.h"
#include "benched/os/process.h"

namespace benched {
namespace {

/// Small row groups keep duckdb's memory level too.
constexpr const char* conversion = R"(
SET autoinstall_known_extensions = false;
SET threads = 1;
COPY (SELECT * FROM read_csv('rows.csv', header = true, auto_detect = false, delim = ',', quote = '"',
  escape = '"', new_line = '\n', allow_quoted_nulls = false, columns = {{{}}}))
TO 'rows.parquet' (FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE 16384);
)";

std::string sql_column(const ExportColumn& column) {
  constexpr std::array types{"VARCHAR", "BOOLEAN", "BIGINT", "DOUBLE", "TIMESTAMPTZ"};
  return fmt::format("'{}': '{}'", replace_all(column.title, "'", "''"),
                     types.at(static_cast<std::size_t>(column.type)));
}

}  // namespace

ParquetWriter::ParquetWriter() : program_(os::find_program("duckdb").value_or("")) {
  if (!program_.empty()) return;
  throw input_error(
      "Parquet is written by the duckdb program, which is not on the PATH; install it "
      "(conda-forge has it as duckdb-cli), or use --format csv or jsonl");
}

void ParquetWriter::write(const std::vector<ExportColumn>& columns, const fs::path& output) const {
  Strings declarations;
  std::ranges::transform(columns, std::back_inserter(declarations), sql_column);
  os::write_file(scratch_.path() / "convert.sql",
                 fmt::format(conversion, join(declarations, ", ")));
  const os::Process process{
      .arguments = {program_, "-batch", "-bail", "-init", "/dev/null", "-f", "convert.sql"},
      .working_directory = scratch_.path()};
  const os::Outcome outcome = os::Launcher().run(process);
  if (!outcome.succeeded())
    throw system_error("duckdb failed: it {}", describe_failure(outcome, process));
  os::write_output(output, os::read_file(scratch_.path() / "rows.parquet"));
}

}  // namespace benched
