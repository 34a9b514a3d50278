site_name: Hugoniot
site_description: An engine for hyperbolic PDEs
site_dir: build/site
strict: true
theme:
  name: readthedocs
  highlightjs: false # It would be fetched from another site.
plugins:
  - search
hooks:
  - docs/mkdocs_hooks.py
exclude_docs: |
  mkdocs_hooks.py
  __pycache__/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
extra_css:
  - site.css

nav:
  - Overview: index.md
  - Getting started:
      - first_run.md
      - installing.md
      - concepts.md
      - choosing.md
      - gallery.md
  - Guides by field:
      - gases.md
      - bodies.md
      - astrophysics.md
      - Shallow water:
          - Overview: shallow_water.md
          - tsunamis.md
          - floods.md
      - Waves and earthquakes:
          - waves.md
          - tetrahedra.md
          - ground_motion.md
          - faults.md
      - Relativity:
          - black_holes.md
          - relativity.md
      - Your own equation:
          - Tutorial: tutorial.md
          - sympy.md
          - second_order.md
          - stencils.md
      - Large runs:
          - Overview: large_runs.md
          - ranks.md
          - restart.md
          - offload.md
          - streaming.md
          - packing.md
          - tuning.md
  - Reference:
      - commands.md
      - cases.md
      - physics.md
      - equations.md
      - coordinates.md
      - sources.md
      - data.md
      - output.md
      - python.md
      - live_state.md
      - devices.md
      - products.md
      - support.md
      - performance.md
      - bench.md
      - CHANGELOG.md
  - Numerical methods:
      - numerics.md
      - time_steps.md
      - high_order.md
      - refinement.md
      - local_steps.md
      - verification.md
      - validation.md
  - Contributing:
      - contributing.md
      - architecture.md
