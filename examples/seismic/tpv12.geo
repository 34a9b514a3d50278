// The mesh of tpv12.toml for Gmsh: a box with a fault that dips at 60 degrees.
SetFactory("OpenCASCADE");
DefineConstant[finest = 750];

// The fault, with edges where the friction or the stress jumps.
Rectangle(1) = {-15000, -15000, 0, 30000, 15000};
Rectangle(2) = {-1500, -13500, 0, 3000, 3000};
Rectangle(3) = {-15000, -15000, 0, 30000, 1200};
Rotate {{1, 0, 0}, {0, 0, 0}, Pi / 3} { Surface{1:3}; }
Box(1) = {-42000, -42000, -42000, 84000, 80000, 42000};
BooleanFragments { Volume{1}; Surface{1:3}; Delete; } {}

fault() = Surface In BoundingBox {-15001, -7501, -13000, 15001, 1, 1};
ground() = Surface In BoundingBox {-43000, -43000, -1, 43000, 43000, 1};
sides() = Surface{:};
sides() -= fault();
sides() -= ground();
Physical Surface("main") = fault();
Physical Surface("ground") = ground();
Physical Surface("sides") = sides();
Physical Volume("rock") = Volume{:};

// The elements grow with the distance from the fault.
Field[1] = Distance;
Field[1].SurfacesList = {fault()};
Field[1].Sampling = 300;
Field[2] = MathEval;
Field[2].F = Sprintf("min(%g + 0.3 * max(F1 - 100, 0), 8000)", finest);
Background Field = 2;
Mesh.MeshSizeExtendFromBoundary = 0;
