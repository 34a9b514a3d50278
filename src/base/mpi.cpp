#include "base/mpi.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/system.hpp"

namespace hugoniot::mpi {
namespace {

bool started_by_launcher() {
  constexpr std::array signs{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::ranges::any_of(signs, [](const char* name) { return environment(name).has_value(); });
}

/// Left alone, Open MPI spends 0.3 s on a daemon, networks and accelerators that a lone process
/// does not need. The user's own settings win.
void shorten_lone_start() {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  setenv("HWLOC_PLUGINS_PATH", "", 0);
}

class Session {
 public:
  Session() {
    int started = 0;
    MPI_Initialized(&started);
    if (started != 0) return;
    if (!started_by_launcher()) shorten_lone_start();
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    owned_ = true;
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    int ended = 0;
    MPI_Finalized(&ended);
    if (owned_ && ended == 0) MPI_Finalize();
  }

 private:
  bool owned_ = false;
};

}  // namespace

MPI_Comm world() {
  static const Session session;
  return MPI_COMM_WORLD;
}

int rank() {
  int value = 0;
  MPI_Comm_rank(world(), &value);
  return value;
}

int size() {
  int value = 0;
  MPI_Comm_size(world(), &value);
  return value;
}

}  // namespace hugoniot::mpi
