#include "methods/ader_tet/stepper.hpp"

#include "base/mpi.hpp"
#include "kernels/core/clock.hpp"

namespace hugoniot::seismic {
namespace {

std::vector<double> all_traces(const tetrahedra::Basis& basis) {
  std::vector<double> all;
  for (int face = 0; face < 4; ++face) {
    std::ranges::copy(basis.trace(face), std::back_inserter(all));
  }
  return all;
}

}  // namespace

Stepper::LinksOnDevice::LinksOnDevice(const Workspace& workspace, const Links& links)
    : ends(links.ends),
      from(workspace.array(column_of(links.list, &Link::from))),
      to(workspace.array(column_of(links.list, &Link::to))) {}

Stepper::Stepper(const Workspace& workspace)
    : workspace_(workspace),
      tables_(workspace.tables),
      clusters_(workspace.model.clusters),
      messenger_(workspace.device, *workspace.queue, traffic_, workspace.profile),
      stars_(workspace.reals(workspace.elements() * 3 * star_size)),
      departures_(workspace.reals(workspace.elements() * 4 * departure_size)),
      arrivals_(workspace.reals(workspace.elements() * 4 * arrival_size)),
      local_changes_(workspace.reals(workspace.elements() * 4 * workspace.wave_size())),
      steps_(workspace.reals(tetrahedra::Clusters::most)),
      first_halves_(workspace, tables_.first_halves),
      second_halves_(workspace, tables_.second_halves),
      sums_(workspace, tables_.sums),
      of_halves_{workspace.array(column_of(tables_.first_halves.list,
                                           [](const Link& link) { return link.from / 4; })),
                 workspace.array(column_of(tables_.first_halves.list,
                                           [](const Link& link) { return link.from % 4; })),
                 workspace.array(column_of(tables_.first_halves.list, &Link::cluster))},
      traces_(workspace.reals(all_traces(workspace.model.basis))) {
  fill_matrices();
  for (const std::vector<int>& side : tables_.arriving) arriving_.push_back(workspace.array(side));
  for (const Exchange& exchange : tables_.exchanges) {
    sent_.push_back(workspace.array(exchange.sent));
    received_.push_back(workspace.array(exchange.received));
  }
  messenger_.prepare(tables_.exchanges.back().route);
}

void Stepper::fill_matrices() const {
  const Model& model = workspace_.model;
  const auto fill = [&](const Reals& array, int each, const auto& append) {
    workspace_.fill_rows(array, workspace_.elements(),
                         [&](Index place, std::vector<double>& values) {
                           const int element = tables_.elements[place];
                           for (int n = 0; n < each; ++n) {
                             append(values, model.media.unrelaxed(element),
                                    model.mesh.geometry(element), n, 4 * element + n);
                           }
                         });
  };
  using tetrahedra::Geometry;
  fill(
      stars_, 3,
      [](auto& values, const Material& material, const Geometry& geometry, int axis, int /*face*/) {
        material.append_star(values, geometry.along(tetrahedra::sparse_directions).gradient(axis));
      });
  fill(departures_, 4,
       [&](auto& values, const Material& material, const Geometry& geometry, int side, int face) {
         material.append_departure(values, geometry.normal(side), model.impedance_beyond(face));
       });
  fill(arrivals_, 4,
       [&](auto& values, const Material& material, const Geometry& geometry, int side, int face) {
         material.append_arrival(values, geometry.scaled_normal(side),
                                 model.impedance_beyond(face));
       });
}

void Stepper::join(StepHook& hook) {
  hooks_.push_back(&hook);
  queue_ticks_ = nullptr;
  tick_ = 0;
}

void Stepper::step(double start, double length, double end) {
  if (!queue_ticks_) {
    const auto ticks = [this] {
      for (int tick = 0; tick < clusters_.ticks(); ++tick) queue_tick(tick);
    };
    // A recorded sequence of launches cannot hold messages or the profile's time stamps.
    queue_ticks_ =
        mpi::size() == 1 && !workspace_.profile.is_on() ? workspace_.queue->prepare(ticks) : ticks;
  }
  const StepTimes times{start, length / clusters_.ticks()};
  if (std::exchange(tick_, times.tick) != times.tick) {
    std::vector<double> steps;
    for (int cluster = 0; cluster <= clusters_.last(); ++cluster) {
      steps.push_back(std::ldexp(tick_, cluster));
    }
    steps_.upload(0, steps);
    for (StepHook* hook : hooks_) hook->set_tick(tick_);
  }
  workspace_.queue->copy(workspace_.times.data(), &times, sizeof(times));
  for (StepHook* hook : hooks_) hook->before_step(times);
  queue_ticks_();
  for (StepHook* hook : hooks_) hook->after_step(times, end);
}

void Stepper::queue_tick(int tick) {
  const int last_beginning = clusters_.last_meeting(tick);
  const int last_ending = clusters_.last_meeting(tick + 1);
  for (StepHook* hook : hooks_) hook->before_tick(tick, last_beginning);
  find_first_halves(last_beginning);
  predict_and_exchange(last_beginning);
  bridge_clusters(last_beginning);
  for (StepHook* hook : hooks_) hook->with_waves(tick, last_beginning);
  workspace_.for_elements_up_to(last_ending,
                                [this](Index first, Index count) { correct(first, count); });
  for (StepHook* hook : hooks_) hook->after_tick(tick, last_ending);
}

void Stepper::predict(Index first, Index count, std::string_view group) const {
  if (count == 0) return;
  const auto of_face = [first](const Reals& array, Index size, int face, Index offset = 0) {
    return array.operand((4 * first + face) * size + offset, 4 * size);
  };
  products::Operands operands{{"Q", workspace_.state.operand(first * workspace_.state_size())},
                              {"dt", steps_.operand(0, 0, workspace_.clusters.data() + first)}};
  for (int axis = 0; axis < 3; ++axis) {
    operands[numbered('A', axis)] =
        stars_.operand((3 * first + axis) * star_size, Index{3} * star_size);
  }
  for (int face = 0; face < 4; ++face) {
    operands[numbered('E', face)] = of_face(departures_, departure_size, face);
    operands[numbered('V', face)] = of_face(departures_, departure_size, face, departure_size / 2);
    operands[numbered('O', face)] = of_face(workspace_.waves, workspace_.wave_size(), face);
    operands[numbered('U', face)] = of_face(local_changes_, workspace_.wave_size(), face);
  }
  const Profile::Span span = workspace_.span("predictor", group);
  workspace_.launch(Formula::predict, count, operands);
}

void Stepper::correct(Index first, Index count) const {
  const auto of_face = [&](const Reals& array, Index size, int face, Index offset = 0) {
    return array.operand((4 * first + face) * size + offset, 4 * size);
  };
  products::Operands operands{{"Q", workspace_.state.operand(first * workspace_.state_size())}};
  for (int face = 0; face < 4; ++face) {
    operands[numbered('O', face)] = waves_at(arriving_[face].data() + first);
    operands[numbered('U', face)] = of_face(local_changes_, workspace_.wave_size(), face);
    operands[numbered('G', face)] = of_face(arrivals_, arrival_size, face);
    operands[numbered('R', face)] = of_face(arrivals_, arrival_size, face, 9);
  }
  const Profile::Span span = workspace_.span("corrector");
  workspace_.launch(Formula::correct, count, operands);
}

void Stepper::find_first_halves(int last) const {
  if (first_halves_.ends.up_to(last) == 0) return;
  const auto& [elements, sides, clusters] = of_halves_;
  products::Operands operands{
      {"Q", workspace_.state.operand(0, 0, elements.data())},
      {"dt", steps_.operand(0, 0, clusters.data())},
      {"P", traces_.operand(0, 0, sides.data())},
      {"E", departures_.operand(0, departure_size, first_halves_.from.data())},
      {"O", waves_at(first_halves_.to.data())}};
  for (int axis = 0; axis < 3; ++axis) {
    operands[numbered('A', axis)] =
        stars_.operand(Index{axis} * star_size, Index{3} * star_size, elements.data());
  }
  const Profile::Span span = workspace_.span("half steps");
  workspace_.launch(Formula::first_half, first_halves_.ends.up_to(last), operands);
}

void Stepper::predict_and_exchange(int last) {
  const Route& route = tables_.exchanges[last].route;
  const int* counting = workspace_.counting.data();
  predict(tables_.skeleton.first, tables_.skeleton.ends.up_to(last), "skeleton");
  workspace_.launch(
      Formula::copy_wave, sent_[last].size(),
      {{"From", waves_at(sent_[last].data())}, {"To", {messenger_.prepare(route), 0, counting}}});
  const void* received = messenger_.exchange(route, [&](int part, int parts) {
    const Index count = tables_.enclave.ends.up_to(last);
    predict(tables_.enclave.first + count * part / parts,
            count * (part + 1) / parts - count * part / parts, "enclave");
  });
  workspace_.launch(Formula::copy_wave, received_[last].size(),
                    {{"From", {received, 0, counting}}, {"To", waves_at(received_[last].data())}});
}

/// Forms the waves that cross between clusters. Cluster `last` is in the second half of its coarser
/// neighbours' step, and all finer clusters are in the first half of theirs.
void Stepper::bridge_clusters(int last) const {
  if (clusters_.last() == 0) return;
  const Profile::Span span = workspace_.span("joining clusters");
  workspace_.launch(Formula::copy_wave, sums_.ends.up_to(last - 1),
                    {{"From", waves_at(sums_.from.data())}, {"To", waves_at(sums_.to.data())}});
  combine(sums_, last, 1);
  combine(second_halves_, last, -1);
}

void Stepper::combine(const LinksOnDevice& links, int cluster, double sign) const {
  const int first = links.ends.up_to(cluster - 1);
  workspace_.launch(Formula::add_wave, links.ends.up_to(cluster) - first,
                    {{"From", waves_at(links.from.data() + first)},
                     {"To", waves_at(links.to.data() + first)},
                     {"sign", {.number = sign}}});
}

int Stepper::first_bad_element() const {
  workspace_.queue->copy(first_bad_.data(), &nowhere, sizeof(nowhere));
  workspace_.queue->launch(
      workspace_.pointwise->kernel<NonFiniteArguments>("find_non_finite"), workspace_.elements(),
      {workspace_.state.at(0), workspace_.model.basis.size(), first_bad_.data()});
  const Bits place = first_bad_.download(*workspace_.queue, 0, 1)[0];
  return place == nowhere ? -1 : tables_.elements[place];
}

}  // namespace hugoniot::seismic
