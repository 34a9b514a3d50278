#include "tools/tune/tuner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "analysis/analysis.hpp"
#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/stopwatch.hpp"
#include "base/system.hpp"
#include "case/limits.hpp"
#include "case/read_case.hpp"
#include "tools/tune/search.hpp"

namespace hugoniot::tune {
namespace {

constexpr std::string_view report_mark = "trial: ";
constexpr const char* columns = "{:>7}{:>9}{:>7}{:>11}{:>8}{:>8}  {}\n";

void print_row(const Choice& choice, int threads, const std::string& result) {
  const auto shown = [](int count) { return count > 0 ? std::to_string(count) : "-"; };
  fmt::print(columns, choice.ranks, shown(threads), choice.patch, choice.kernel,
             shown(choice.batch), shown(choice.queues), result);
  std::fflush(stdout);
}

void print_row(const Measurement& found) {
  print_row(found.choice, found.threads, fmt::format("{:.4g}", found.seconds_per_step * 1e3));
}

/// Returns the rest of the first line that begins with `mark`.
std::optional<std::string> line_after(std::string_view mark, const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(mark)) return line.substr(mark.size());
  }
  return std::nullopt;
}

/// Runs the trials as child processes. It never starts MPI, or a launcher would refuse to run.
class Tuner {
 public:
  Tuner(const std::string& case_file, const Names& settings, const Options& options)
      : case_file_(case_file), settings_(settings), options_(options) {}

  void run() {
    first_ = trial(1, {}, limits::steps, std::clamp(options_.seconds / 100, 0.05, 5.0));
    usual_seconds_ = watch_.seconds();
    fmt::print("tuning {} on {}, over {} step{}\n", case_file_, first_.device, first_.steps,
               first_.steps == 1 ? "" : "s");
    fmt::print(columns, "ranks", "threads", "patch", "kernel", "batch", "queues", "ms a step");
    print_row(first_.measurement);
    const int cores = first_.measurement.threads;
    const int most_ranks = options_.most_ranks > 0 ? options_.most_ranks
                           : first_.is_on_host     ? cores
                                                   : std::min(cores, 4);
    const std::vector<Measurement> all =
        search(first_, most_ranks, [this](const Choice& choice) { return measure(choice); });
    store(first_.file, first_.device, all);
    conclude(all);
  }

 private:
  Report trial(int ranks, const Names& more, std::int64_t steps, double seconds) const {
    Names command;
    if (ranks > 1) {
      std::istringstream words(fmt::format("{} {}", options_.launcher, ranks));
      command.assign(std::istream_iterator<std::string>(words), {});
    }
    command.insert(command.end(),
                   {std::filesystem::canonical("/proc/self/exe"), "tune", "--trial",
                    std::to_string(steps), "--time", fmt::format("{:.3f}", seconds + 1e-3)});
    for (const Names* list : {&settings_, &more}) {
      for (const std::string& setting : *list) command.push_back("--set=" + setting);
    }
    command.insert(command.end(), {"--", case_file_});
    const std::optional<Finished> finished = run_program(command);
    if (!finished) {
      fail<InputError>("{} cannot be run; name another in --launcher", quote(command[0]));
    }
    if (const auto json = line_after(report_mark, finished->output)) {
      return nlohmann::json::parse(*json).get<Report>();
    }
    rethrow(*finished);
  }

  [[noreturn]] static void rethrow(const Finished& trial) {
    constexpr std::string_view mark = "error: ";
    const std::size_t at = trial.output.find(mark);
    std::string message =
        at == std::string::npos ? trial.output : trial.output.substr(at + mark.size());
    message.erase(message.find_last_not_of('\n') + 1);
    if (trial.status == 2) throw InputError(message);
    if (trial.status == 3) throw NumericalError(message);
    throw Error(message);
  }

  std::optional<Measurement> measure(const Choice& choice) {
    const double start = watch_.seconds();
    if (start + usual_seconds_ > options_.seconds) {
      is_cut_short_ = true;
      return std::nullopt;
    }
    Names settings{fmt::format("domain.patch={}", choice.patch), "compute.kernel=" + choice.kernel};
    if (choice.batch > 0) {
      settings.insert(settings.end(), {fmt::format("compute.batch={}", choice.batch),
                                       fmt::format("compute.queues={}", choice.queues)});
    }
    try {
      // A trial that is three times as slow as the first need not finish.
      const double patience =
          3 * first_.measurement.seconds_per_step * static_cast<double>(first_.steps);
      Measurement found = trial(choice.ranks, settings, first_.steps, patience).measurement;
      usual_seconds_ = (usual_seconds_ + watch_.seconds() - start) / 2;
      print_row(found);
      return found;
    } catch (const Error& error) {
      const std::string_view text = error.what();
      const std::size_t first = std::min(text.find_first_not_of("-\n"), text.size());
      print_row(choice, 0,
                fmt::format("failed: {}", text.substr(first, text.find('\n', first) - first)));
      return std::nullopt;
    }
  }

  void conclude(std::vector<Measurement> all) const {
    const Measurement& first = first_.measurement;
    sort_by_merit(all);
    const Measurement& own = *std::ranges::find_if(all, [&](const Measurement& each) {
      return each.choice.ranks == 1 && each.choice.patch == first.choice.patch;
    });
    if (is_cut_short_) fmt::print("the time is used up; a longer --time tries more\n");
    fmt::print("best as it is: {}, {:.2f} times as fast as untuned\n",
               stored_part_in_words(own.choice), first.seconds_per_step / own.seconds_per_step);
    if (own.seconds_per_step > least_gain * all[0].seconds_per_step) {
      fmt::print("best of all: {}, {:.2f} times as fast as untuned\n",
                 advice_in_words(first.choice, all[0]),
                 first.seconds_per_step / all[0].seconds_per_step);
    }
    fmt::print("stored in {}\n", first_.file);
  }

  const std::string& case_file_;
  const Names& settings_;
  const Options& options_;
  Stopwatch watch_;
  Report first_;
  /// The running mean of a trial's duration, with its set-up.
  double usual_seconds_ = 0;
  bool is_cut_short_ = false;
};

void serve_trial(const std::string& case_file, const Names& settings, std::int64_t steps,
                 double seconds) {
  mpi::guarded([&] {
    Case spec;
    mpi::together([&] { spec = analysed_case({.file = case_file, .settings = settings}); });
    if (spec.tetrahedra) fail<InputError>("a case on tetrahedra has no settings to tune");
    const nlohmann::json report = run_trial(spec, steps, seconds);
    if (mpi::is_root()) fmt::print("\n{}{}\n", report_mark, report.dump());
  });
}

}  // namespace

void run(const std::string& case_file, const Names& settings, const Options& options) {
  if (options.trial_steps) {
    serve_trial(case_file, settings, *options.trial_steps, options.seconds);
  } else if (mpi::size() > 1) {
    fail<InputError>(
        "'tune' starts its own ranks, so run it without a launcher; see --launcher and --ranks");
  } else {
    Tuner(case_file, settings, options).run();
  }
}

}  // namespace hugoniot::tune
