#include "benched/os/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "benched/base/error.h"
#include "benched/base/hash.h"

namespace benched::os {

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  struct stat status{};
  const bool is_there = stat(path.c_str(), &status) == 0;
  // /dev/stdout may lead to a file that the shell has open.
  if (is_there &&
      (!S_ISREG(status.st_mode) || (is_within(path, "/dev") && !is_within(path, "/dev/shm")) ||
       is_within(path, "/proc"))) {
    file_ = Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  } else if (!is_there || access(path.c_str(), W_OK) == 0) {
    path_ = real_path(path);
    create_folders(path_.parent_path());
    temporary_ = path_.parent_path() / fmt::format(".{}.tmp", random_id());
    file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file_ && is_there) fchmod(file_.get(), status.st_mode & ACCESSPERMS);
  }
  if (!file_) fail();
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void OutputFile::write(std::string_view text) {
  if (!write_all(file_.get(), text)) fail();
  // The disk starts now, so that `finish` has less to wait for.
  if (!temporary_.empty()) sync_file_range(file_.get(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void OutputFile::finish() {
  if (!temporary_.empty() &&
      (fsync(file_.get()) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0))
    fail();
}

void OutputFile::fail() const {
  const std::string reason = last_error();
  throw system_error("cannot write {}: {}", display_path(path_), reason);
}

void write_output(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.finish();
}

}  // namespace benched::os
