// The module hugoniot._core, which the package's Python is built on. _core.pyi has its types.
#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "case/examples.hpp"
#include "library.hpp"
#include "live_state.hpp"
#include "run/run.hpp"

namespace hugoniot {
namespace {

namespace nb = nanobind;
using Path = std::filesystem::path;
/// Releases the GIL in calls that use `in_turn`, since the thread that is inside may need the GIL.
using LetsPythonRun = nb::call_guard<nb::gil_scoped_release>;

/// Decodes text leniently, since messages may quote user input that is not UTF-8.
nb::object decoded(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

void raise_in_python(const std::exception_ptr& failure, void* /*payload*/) {
  const auto raise = [](const char* name, const Error& error) {
    const nb::object type = nb::module_::import_("hugoniot.errors").attr(name);
    PyErr_SetObject(type.ptr(), decoded(error.what()).ptr());
  };
  try {
    std::rethrow_exception(failure);
  } catch (const InputError& error) {
    raise("InputError", error);
  } catch (const NumericalError& error) {
    raise("NumericalError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

void log_in_python(const std::string& line) {
  const nb::gil_scoped_acquire python;
  nb::module_::import_("logging").attr("getLogger")("hugoniot").attr("warning")(decoded(line));
}

struct LoadedCase {
  std::shared_ptr<const Case> spec;
};

/// A run that any thread may call. The calls are serialised.
class OpenRun {
 public:
  OpenRun(const LoadedCase& loaded, const RunOptions& options)
      : run_(start_run(loaded.spec, options)) {}
  OpenRun(const OpenRun&) = delete;
  OpenRun& operator=(const OpenRun&) = delete;
  ~OpenRun() {
    const nb::gil_scoped_release others;
    close();
  }

  template <class Action>
  auto use(const Action& action) {
    decltype(action(*run_)) result{};
    in_turn([&] {
      if (!run_) fail("the run is closed");
      result = action(*run_);
    });
    return result;
  }

  void close() {
    if (run_) in_turn([this] { run_.reset(); });
  }

 private:
  std::unique_ptr<Run> run_;
};

void bind_records(nb::module_& module) {
  nb::class_<Plan>(module, "Plan")
      .def_ro("device", &Plan::device)
      .def_ro("equation", &Plan::equation)
      .def_ro("cells", &Plan::cells)
      .def_ro("patches", &Plan::patches)
      .def_ro("memory_bytes", &Plan::memory_bytes)
      .def_ro("first_step", &Plan::first_step)
      .def_ro("residency", &Plan::residency)
      .def_ro("streaming", &Plan::streaming)
      .def_ro("predicted_updates_per_second", &Plan::predicted_updates_per_second)
      .def_ro("mesh", &Plan::mesh)
      .def_ro("stepping", &Plan::stepping)
      .def_ro("highest_frequency", &Plan::highest_frequency);
  nb::class_<Progress>(module, "Progress")
      .def_ro("time", &Progress::time)
      .def_ro("steps", &Progress::steps)
      .def_ro("fraction_done", &Progress::fraction_done)
      .def_ro("cell_updates_per_second", &Progress::cell_updates_per_second);
  nb::class_<RunOptions>(module, "RunOptions")
      .def(nb::init<>())
      .def_rw("output", &RunOptions::output)
      .def_rw("overwrite", &RunOptions::overwrite)
      .def_rw("restart", &RunOptions::restart)
      .def_rw("wall_time", &RunOptions::wall_time)
      .def_rw("profile", &RunOptions::profile)
      .def_rw("on_progress", &RunOptions::on_progress)
      .def_rw("should_stop", &RunOptions::should_stop);
}

void bind_case(nb::module_& module) {
  nb::class_<LoadedCase>(module, "Case")
      .def_prop_ro("text", [](const LoadedCase& self) { return self.spec->resolved_text; })
      .def_prop_ro("attachments",
                   [](const LoadedCase& self) {
                     return std::vector(self.spec->attachments.begin(),
                                        self.spec->attachments.end());
                   })
      .def(
          "check", [](const LoadedCase& self) { return check_case(self.spec); }, LetsPythonRun())
      .def(
          "compile",
          [](const LoadedCase& self, const std::string& target) {
            return compile_case(self.spec, target);
          },
          LetsPythonRun());
  module.def(
      "load_case",
      [](const Path& file, const std::vector<Names>& removed, const std::string& keywords) {
        return LoadedCase{load_case({file, removed, keywords})};
      },
      LetsPythonRun());
  module.def("find_example", [](const std::string& name) { return find_example(name).name; });
  module.def("examples", [] {
    std::vector<std::pair<std::string, std::string>> all;
    for (const Example& example : bundled_examples()) all.emplace_back(example.name, example.text);
    return all;
  });
}

void bind_run(nb::module_& module) {
  nb::class_<OpenRun>(module, "Run")
      .def(nb::init<const LoadedCase&, const RunOptions&>(), LetsPythonRun())
      .def(
          "march",
          [](OpenRun& self, double time, Index steps) {
            return self.use(
                [&](Run& run) { return run.march({std::min(time, Clock::never), steps}); });
          },
          LetsPythonRun())
      .def(
          "conclude",
          [](OpenRun& self, const std::string& reason) {
            return self.use([&](Run& run) { return run.conclude(reason).profile; });
          },
          LetsPythonRun())
      .def(
          "write_state",
          [](OpenRun& self, const Path& folder) {
            self.use([&](Run& run) {
              run.write_state(folder);
              return true;
            });
          },
          LetsPythonRun())
      .def(
          "lend_state",
          [](OpenRun& self, bool writes, bool on_host) {
            return self.use([&](Run& run) { return &run.lend_state({writes, on_host}); });
          },
          nb::rv_policy::reference, LetsPythonRun())
      .def(
          "take_state_back",
          [](OpenRun& self, bool settles) {
            self.use([=](Run& run) {
              run.take_state_back();
              if (settles) run.settle_state();
              return true;
            });
          },
          LetsPythonRun())
      .def(
          "finished", [](OpenRun& self) { return self.use(std::mem_fn(&Run::finished)); },
          LetsPythonRun())
      .def(
          "progress", [](OpenRun& self) { return self.use(std::mem_fn(&Run::progress)); },
          LetsPythonRun())
      .def("close", &OpenRun::close, LetsPythonRun());
}

void bind_ranks(nb::module_& module) {
  module.def("rank", mpi::rank);
  module.def("ranks", mpi::size);
  module.def(
      "first_text",
      [](std::string text) {
        in_turn([&] { text = mpi::first_text(text); });
        return text;
      },
      LetsPythonRun());
  module.def(
      "share_failure",
      [](const std::string& message) {
        mpi::share_failure(std::make_exception_ptr(Error(message)));
      },
      LetsPythonRun());
}

}  // namespace
}  // namespace hugoniot

NB_MODULE(_core, module) {
  using namespace hugoniot;
  // Runs and cases that are still alive when Python ends are no leak.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(raise_in_python);
  divert_log(log_in_python);
  module.attr("version") = HUGONIOT_VERSION;
  bind_records(module);
  bind_case(module);
  bind_live_state(module);
  bind_run(module);
  bind_ranks(module);
}
