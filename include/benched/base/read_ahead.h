#pragma once

#include <algorithm>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

/// Spreads slow reading over the cores, and keeps its order.
namespace benched {

/// Makes items 0 to count - 1 on other threads, a few ahead of their use, and hands them over in
/// order.
template <class Item>
class ReadAhead {
 public:
  ReadAhead(std::size_t count, std::function<Item(std::size_t)> make)
      : count_(count), make_(std::move(make)) {
    constexpr std::size_t most_threads = 8;
    const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t threads = std::min({cores, most_threads, count});
    for (std::size_t i = 0; i < 2 * threads; ++i) order_one();
    for (std::size_t i = 0; i < threads; ++i)
      workers_.emplace_back([this](const std::stop_token& ended) { work(ended); });
  }

  /// Throws what making it threw. Call it `count` times at most.
  Item next() {
    std::future<Item> oldest = std::move(results_.front());
    results_.pop_front();
    order_one();
    return oldest.get();
  }

 private:
  void order_one() {
    if (ordered_ == count_) return;
    std::packaged_task<Item()> task([this, index = ordered_++] { return make_(index); });
    results_.push_back(task.get_future());
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    has_task_.notify_one();
  }

  void work(const std::stop_token& ended) {
    std::unique_lock lock(mutex_);
    while (has_task_.wait(lock, ended, [&] { return !tasks_.empty(); }) &&
           !ended.stop_requested()) {
      std::packaged_task<Item()> task = std::move(tasks_.front());
      tasks_.pop_front();
      lock.unlock();
      task();
      lock.lock();
    }
  }

  std::size_t count_;
  std::function<Item(std::size_t)> make_;
  std::size_t ordered_ = 0;
  std::deque<std::future<Item>> results_;
  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::deque<std::packaged_task<Item()>> tasks_;
  /// Last, so that they end before anything that they use.
  std::vector<std::jthread> workers_;
};

}  // namespace benched
