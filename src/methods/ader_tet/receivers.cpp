#include "methods/ader_tet/receivers.hpp"

namespace hugoniot::seismic {
namespace {

std::vector<Index> offsets_of_ticks(const tetrahedra::Clusters& clusters, const ClusterEnds& ends,
                                    Index width) {
  std::vector<Index> offsets{0};
  for (int done = 1; done <= clusters.ticks(); ++done) {
    offsets.push_back(offsets.back() + width * ends.up_to(clusters.last_meeting(done)));
  }
  return offsets;
}

}  // namespace

std::unique_ptr<Receivers> Receivers::in_elements(const Workspace& workspace, double time) {
  const Model& model = workspace.model;
  std::vector<Site> sites;
  for (int number = 0; number < std::ssize(model.probes); ++number) {
    const int element = model.probes[number].spot.element;
    if (element >= 0) sites.push_back({model.clusters.of[element], number});
  }
  auto made = std::make_unique<Receivers>(workspace, sites,
                                          names_of(model.spec.equation.variables.unknowns),
                                          quantities, precision_of(model.spec));
  std::vector<Spot> spots;
  for (const Site& site : made->sites_) spots.push_back(model.probes[site.number].spot);
  const auto sampler = std::make_shared<const Sampler>(workspace, spots);
  made->start([sampler](Index count, void* to) { sampler->sample(count, to); }, nullptr, time);
  return made;
}

std::unique_ptr<Receivers> Receivers::on_faults(const Workspace& workspace, const Faults& faults,
                                                double time) {
  const Model& model = workspace.model;
  std::vector<Site> sites;
  for (int number = 0; number < std::ssize(faults.probes()); ++number) {
    const int face = faults.probes()[number].face;
    if (face >= 0) sites.push_back({model.clusters.of[model.faults.faces[face] / 4], number});
  }
  const auto place_of = [&](const Site& site) {
    const Faults::Site& probe = faults.probes()[site.number];
    return faults.place(probe.face) * faults.points_in_face() + probe.point;
  };
  auto made = std::make_unique<Receivers>(workspace, sites, Faults::shown_names(),
                                          Faults::values_in_point, products::Precision::f64);
  const auto points =
      std::make_shared<const DeviceArray<int>>(workspace.array(column_of(made->sites_, place_of)));
  const auto read = [&workspace, &faults, points](Index count, void* to) {
    workspace.launch(Formula::copy_slip, count,
                     {{"From", faults.slips().operand(0, 0, points->data())},
                      {"To", {to, 0, workspace.counting.data()}}});
  };
  const auto show = [&faults](int number, std::span<const double> values) {
    return faults.shown(faults.probes()[number].face, values);
  };
  made->start(read, show, time);
  return made;
}

Receivers::Receivers(const Workspace& workspace, std::vector<Site> sites, Names variables,
                     Index width, products::Precision precision)
    : ProbeSource(std::move(variables)),
      workspace_(workspace),
      sites_(std::move(sites)),
      ends_(sites_, &Site::cluster),
      width_(width),
      offsets_(offsets_of_ticks(workspace.model.clusters, ends_, width)),
      values_(workspace.device, *workspace.queue, precision, offsets_.back()) {}

void Receivers::start(Read read, Show show, double time) {
  read_ = std::move(read);
  show_ = std::move(show);
  read_(std::ssize(sites_), values_.at(0));
  keep_all(time, values_.download(0, std::ssize(sites_) * width_));
}

void Receivers::keep_all(double time, std::span<const double> values) {
  for (auto site = sites_.begin(); !values.empty(); ++site, values = values.subspan(width_)) {
    if (show_) {
      keep(site->number, time, show_(site->number, values.first(width_)));
    } else {
      keep(site->number, time, values.first(width_));
    }
  }
}

void Receivers::after_tick(int tick, int last) {
  read_(ends_.up_to(last), values_.at(offsets_[tick]));
}

void Receivers::after_step(const StepTimes& times, double end) {
  if (sites_.empty()) return;
  const int ticks = workspace_.model.clusters.ticks();
  const std::vector<double> values = values_.download(0, offsets_.back());
  for (int done = 1; done <= ticks; ++done) {
    keep_all(done == ticks ? end : times.start + done * times.tick,
             std::span(values).first(offsets_[done]).subspan(offsets_[done - 1]));
  }
}

}  // namespace hugoniot::seismic
