#include "base/mpi.hpp"

#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <set>

#include "base/error.hpp"
#include "base/system.hpp"

namespace hugoniot::mpi {
namespace {

bool started_by_launcher() {
  constexpr std::array signs{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"};
  return std::ranges::any_of(signs, [](const char* name) { return environment(name).has_value(); });
}

void start() {
  int provided = 0;
  // The library may be called from several threads, but only from one at a time.
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
}

/// By default, Open MPI spends 0.3 s on a daemon, networks and accelerators that a single process
/// does not need. The user's own settings take precedence.
void shorten_lone_start() {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Runs that start together would race to make and remove the same folder.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  setenv("HWLOC_PLUGINS_PATH", "", 0);
}

std::set<std::string> environment_names() {
  std::set<std::string> names;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    names.emplace(*entry, std::strcspn(*entry, "="));
  }
  return names;
}

/// Starts MPI for a single process, and then removes the environment variables that this added.
/// They would mislead a launcher that the program starts later.
void start_alone() {
  const std::set<std::string> before = environment_names();
  shorten_lone_start();
  start();
  for (const std::string& name : environment_names()) {
    if (!before.contains(name)) unsetenv(name.c_str());
  }
}

bool is_started() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0;
}

/// The calling program may end MPI before our static objects are gone.
bool has_ended() {
  int ended = 0;
  MPI_Finalized(&ended);
  return ended != 0;
}

bool is_alone() { return !is_started() && !started_by_launcher(); }

int rank_in(MPI_Comm ranks) {
  int value = 0;
  MPI_Comm_rank(ranks, &value);
  return value;
}

int size_of(MPI_Comm ranks) {
  int value = 0;
  MPI_Comm_size(ranks, &value);
  return value;
}

/// Starts MPI if needed, and caches the rank and the size so that any thread may ask for them.
class Session {
 public:
  Session() : owned_(!is_started()) {
    if (owned_) (started_by_launcher() ? start : start_alone)();
    MPI_Comm_dup(MPI_COMM_WORLD, &ranks_);
    rank_ = rank_in(ranks_);
    size_ = size_of(ranks_);
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    if (owned_ && !has_ended()) MPI_Finalize();
  }

  MPI_Comm ranks() const { return ranks_; }
  int rank() const { return rank_; }
  int size() const { return size_; }

 private:
  bool owned_;
  MPI_Comm ranks_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 1;
};

const Session& session() {
  static const Session started;
  return started;
}

}  // namespace

MPI_Comm world() { return session().ranks(); }
int rank() { return is_alone() ? 0 : session().rank(); }
int size() { return is_alone() ? 1 : session().size(); }

Communicator::Communicator(MPI_Comm parent, std::string_view key) {
  const auto colour = static_cast<int>(XXH3_64bits(key.data(), key.size()) >> 33U);
  MPI_Comm_split(parent, colour, 0, &handle_);
}

Communicator Communicator::on_node() {
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(world(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  return Communicator(node);
}

Communicator Communicator::with_key(std::string_view key) { return {world(), key}; }

Communicator::~Communicator() {
  if (!has_ended()) MPI_Comm_free(&handle_);
}

int Communicator::rank() const { return rank_in(handle_); }
int Communicator::size() const { return size_of(handle_); }

Portions::Portions(std::vector<int> sizes) : counts(std::move(sizes)) {
  if (std::accumulate(counts.begin(), counts.end(), std::int64_t{0}) > INT_MAX) {
    fail("a rank would exchange over {} records at once; use more ranks", INT_MAX);
  }
  std::partial_sum(counts.begin(), counts.end(), std::back_inserter(starts));
}

Portions Portions::of_all(std::size_t own) {
  const auto count = static_cast<int>(own);
  std::vector<int> counts(size());
  MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, world());
  return Portions(std::move(counts));
}

RecordType::RecordType(std::size_t bytes) {
  MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &handle_);
  MPI_Type_commit(&handle_);
}

std::string broadcast(std::string bytes, int from, MPI_Comm ranks) {
  auto length = static_cast<int>(bytes.size());
  MPI_Bcast(&length, 1, MPI_INT, from, ranks);
  bytes.resize(length);
  MPI_Bcast(bytes.data(), length, MPI_BYTE, from, ranks);
  return bytes;
}

std::string send_to_root(const std::string& bytes, int from) {
  constexpr int tag = 2;
  if (from == 0) return is_root() ? bytes : "";
  if (rank() == from) {
    MPI_Send(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, 0, tag, world());
  }
  if (!is_root()) return "";
  MPI_Status status;
  MPI_Probe(from, tag, world(), &status);
  int count = 0;
  MPI_Get_count(&status, MPI_BYTE, &count);
  std::string received(count, '\0');
  MPI_Recv(received.data(), count, MPI_BYTE, from, tag, world(), MPI_STATUS_IGNORE);
  return received;
}

std::string first_text(const std::string& text) {
  const int first = reduced(text.empty() ? size() : rank(), MPI_MIN);
  return first == size() ? "" : broadcast(text, first);
}

void check_launcher() {
  const std::string started = environment("PMI_SIZE").value_or("1");
  if (started == "1" || size() > 1) return;
  fail<InputError>(
      "the launcher has started {} ranks, but each finds itself alone; take the mpirun of the MPI "
      "that Hugoniot was built with, or srun --mpi=pmix",
      started);
}

}  // namespace hugoniot::mpi
