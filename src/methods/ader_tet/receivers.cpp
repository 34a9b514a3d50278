#include "methods/ader_tet/receivers.hpp"

namespace hugoniot::seismic {

std::unique_ptr<Receivers> Receivers::in_elements(const Workspace& workspace, double time) {
  const Model& model = workspace.model;
  std::vector<Site> sites;
  for (int number = 0; number < std::ssize(model.probes); ++number) {
    const int element = model.probes[number].element;
    if (model.is_own(element)) sites.push_back({model.clusters.of[element], number});
  }
  auto made = std::make_unique<Receivers>(
      workspace, sites, names_of(model.spec.equation.variables.unknowns), precision_of(model.spec));
  std::vector<Spot> spots;
  for (const Site& site : made->sites_) spots.push_back(model.probes[site.number]);
  const auto sampler = std::make_shared<const Sampler>(workspace, spots);
  made->start([sampler](Index count, void* to) { sampler->sample(count, to); }, time);
  return made;
}

std::unique_ptr<Receivers> Receivers::on_faults(const Workspace& workspace, const Faults& faults,
                                                double time) {
  const Model& model = workspace.model;
  std::vector<int> all;
  std::vector<Site> sites;
  for (int number = 0; const auto [face, point] : faults.probes()) {
    all.push_back(faults.place(face) * faults.points_in_face() + point);
    if (faults.is_own(face)) {
      sites.push_back({model.clusters.of[model.fault_faces[face] / 4], number});
    }
    ++number;
  }
  auto made = std::make_unique<Receivers>(workspace, sites, Faults::value_names(),
                                          products::Precision::f64);
  const auto points = std::make_shared<const DeviceArray<int>>(
      workspace.array(column_of(made->sites_, [&](const Site& site) { return all[site.number]; })));
  const auto read = [&workspace, &faults, points](Index count, void* to) {
    workspace.launch(Formula::copy_slip, count,
                     {{"From", faults.slips().operand(0, 0, points->data())},
                      {"To", {to, 0, workspace.counting.data()}}});
  };
  made->start(read, time);
  return made;
}

Receivers::Receivers(const Workspace& workspace, std::vector<Site> sites, Names variables,
                     products::Precision precision)
    : ProbeSource(std::move(variables)),
      workspace_(workspace),
      sites_(std::move(sites)),
      ends_(sites_, &Site::cluster),
      values_(workspace.device, *workspace.queue, precision,
              workspace.model.clusters.ticks() * std::ssize(sites_) * width()) {}

void Receivers::start(Read read, double time) {
  read_ = std::move(read);
  read_(std::ssize(sites_), values_.at(0));
  const std::vector<double> values = values_.download(0, std::ssize(sites_) * width());
  for (Index n = 0; n < std::ssize(sites_); ++n) {
    keep(sites_[n].number, time, std::span(values).subspan(n * width(), width()));
  }
}

void Receivers::after_tick(int tick, int last) {
  read_(ends_.up_to(last), values_.at(tick * std::ssize(sites_) * width()));
}

void Receivers::after_step(const StepTimes& times, double end) {
  if (sites_.empty()) return;
  const tetrahedra::Clusters& clusters = workspace_.model.clusters;
  const Index count = std::ssize(sites_);
  const std::vector<double> values = values_.download(0, clusters.ticks() * count * width());
  for (int done = 1; done <= clusters.ticks(); ++done) {
    const double time = done == clusters.ticks() ? end : times.start + done * times.tick;
    for (Index n = 0; n < ends_.up_to(clusters.last_meeting(done)); ++n) {
      keep(sites_[n].number, time,
           std::span(values).subspan(((done - 1) * count + n) * width(), width()));
    }
  }
}

}  // namespace hugoniot::seismic
