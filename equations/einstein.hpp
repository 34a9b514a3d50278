// Written by hugoniot.symbolic.
#pragma once

#include <hugoniot/equation.hpp>

template <int Dim, class Real>
struct Equation {
  static_assert(Dim == 3, "this equation was made with dim=3");
  using State = hugoniot::Vector<Real, 23>;
  static constexpr hugoniot::Variable unknowns[] = {hugoniot::scalar("lapse"),
      hugoniot::vector("shift"), hugoniot::scalar("W"), hugoniot::symmetric_tensor("g"),
      hugoniot::scalar("K_hat"), hugoniot::symmetric_tensor("At"), hugoniot::scalar("Theta"),
      hugoniot::vector("Gamma")};
  static constexpr hugoniot::Variable fields[] = {hugoniot::non_negative("eta")};
  static constexpr hugoniot::Variable diagnostics[] = {hugoniot::scalar("hamiltonian"),
      hugoniot::vector("momentum"), hugoniot::scalar("psi4_re"), hugoniot::scalar("psi4_im")};
  static constexpr bool is_branch_free = true;

  Real kappa_1 = 0.02;
  Real kappa_2 = 0.0;
  Real mu = 0.75;

  void parameters(auto& declare) {
    declare("kappa_1", kappa_1, hugoniot::AtLeast{0});
    declare("kappa_2", kappa_2);
    declare("mu", mu, hugoniot::Above{0});
  }

  State time_derivative(const State& q, const auto& gradient, const hugoniot::Vector<Real,
      Dim>& position, double time) const {
    const Real W = q[4];
    const Real g_xy = q[8];
    const Real dx_lapse = gradient(0, 0);
    const Real dx_W = gradient(4, 0);
    const Real dy_lapse = gradient(0, 1);
    const Real dy_W = gradient(4, 1);
    const Real g_yz = q[9];
    Real cofactor_g_xx = -g_yz * g_yz;
    const Real g_yy = q[6];
    const Real g_zz = q[7];
    cofactor_g_xx += g_yy * g_zz;
    const Real g_xx = q[5];
    Real det_g = g_xx * cofactor_g_xx;
    Real cofactor_g_xy = -g_xy * g_zz;
    const Real g_xz = q[10];
    cofactor_g_xy += g_xz * g_yz;
    det_g += g_xy * cofactor_g_xy;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    det_g += g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real g_up_xx = inverse_det_g * cofactor_g_xx;
    const Real g_up_xy = inverse_det_g * cofactor_g_xy;
    const Real g_up_xz = inverse_det_g * cofactor_g_xz;
    Real dW_up_x = dx_W * g_up_xx + dy_W * g_up_xy;
    const Real dz_W = gradient(4, 2);
    dW_up_x += dz_W * g_up_xz;
    Real dW_d_lapse = dx_lapse * dW_up_x;
    Real dW_up_y = dx_W * g_up_xy;
    const Real cofactor_g_yy = g_xx * g_zz - g_xz * g_xz;
    const Real g_up_yy = inverse_det_g * cofactor_g_yy;
    dW_up_y += dy_W * g_up_yy;
    const Real cofactor_g_yz = g_xy * g_xz - g_xx * g_yz;
    const Real g_up_yz = inverse_det_g * cofactor_g_yz;
    dW_up_y += dz_W * g_up_yz;
    dW_d_lapse += dy_lapse * dW_up_y;
    const Real dz_lapse = gradient(0, 2);
    Real dW_up_z = dx_W * g_up_xz + dy_W * g_up_yz;
    const Real cofactor_g_zz = g_xx * g_yy - g_xy * g_xy;
    const Real g_up_zz = inverse_det_g * cofactor_g_zz;
    dW_up_z += dz_W * g_up_zz;
    dW_d_lapse += dz_lapse * dW_up_z;
    const Real dy_g_xx = gradient(5, 1);
    const Real v1 = Real(0.5) * dy_g_xx;
    const Real C_low_xxy = v1;
    Real C_low_yxx = -v1;
    const Real v2 = C_low_xxy * g_up_xx;
    Real C_xxy = v2;
    Real C_mixed_xyx = v2;
    const Real dx_g_yy = gradient(6, 0);
    const Real v3 = Real(0.5) * dx_g_yy;
    const Real C_low_yxy = v3;
    Real C_low_xyy = -v3;
    const Real v4 = C_low_yxy * g_up_xy;
    C_xxy += v4;
    const Real dz_g_xy = gradient(8, 2);
    const Real v5 = Real(0.5) * dz_g_xy;
    Real C_low_zxy = -v5;
    const Real dx_g_yz = gradient(9, 0);
    const Real v6 = Real(0.5) * dx_g_yz;
    C_low_zxy += v6;
    const Real dy_g_xz = gradient(10, 1);
    const Real v7 = Real(0.5) * dy_g_xz;
    C_low_zxy += v7;
    const Real v8 = C_low_zxy * g_up_xz;
    C_xxy += v8;
    Real C_mixed_zyz = v8;
    Real DD_lapse_conformal_xy = -dx_lapse * C_xxy;
    const Real v9 = C_low_xxy * g_up_xy;
    Real C_yxy = v9;
    const Real v10 = C_low_yxy * g_up_yy;
    C_yxy += v10;
    Real C_mixed_yxy = v10;
    const Real v11 = C_low_zxy * g_up_yz;
    C_yxy += v11;
    DD_lapse_conformal_xy += -dy_lapse * C_yxy;
    Real C_mixed_zxz = v11;
    Real C_zxy = C_low_zxy * g_up_zz;
    const Real v12 = C_low_xxy * g_up_xz;
    C_zxy += v12;
    Real C_mixed_xyz = v12;
    const Real v13 = C_low_yxy * g_up_yz;
    C_zxy += v13;
    DD_lapse_conformal_xy += -dz_lapse * C_zxy;
    Real C_mixed_yxz = v13;
    const Real dxy_lapse = gradient(0, 0, 1);
    DD_lapse_conformal_xy += dxy_lapse;
    const Real DD_lapse_xy = W * (W * DD_lapse_conformal_xy + dx_W * dy_lapse + dx_lapse * dy_W -
        g_xy * dW_d_lapse);
    Real drive_xy = -DD_lapse_xy;
    const Real lapse = q[0];
    Real DDW_xy = -dx_W * C_xxy - dy_W * C_yxy - dz_W * C_zxy;
    const Real dxy_W = gradient(4, 0, 1);
    DDW_xy += dxy_W;
    Real R_xy = W * DDW_xy;
    const Real v14 = Real(2) * g_up_xy;
    Real laplace_lapse = v14 * DD_lapse_xy;
    Real DDW_ = v14 * DDW_xy;
    const Real dx_g_xx = gradient(5, 0);
    const Real C_low_xxx = Real(0.5) * dx_g_xx;
    const Real v15 = C_low_xxx * g_up_xx;
    Real C_xxx = v15;
    Real C_mixed_xxx = v15 + v9;
    Real C_mixed_xyy = v9;
    const Real dx_g_xy = gradient(8, 0);
    C_low_yxx += dx_g_xy;
    C_mixed_yxz += C_low_yxx * g_up_xz;
    const Real v16 = C_low_yxx * g_up_xy;
    C_xxx += v16;
    C_mixed_yxy += v16;
    const Real dz_g_xx = gradient(5, 2);
    const Real v17 = Real(0.5) * dz_g_xx;
    Real C_low_zxx = -v17;
    const Real C_low_xxz = v17;
    const Real dx_g_xz = gradient(10, 0);
    C_low_zxx += dx_g_xz;
    const Real v18 = C_low_zxx * g_up_xz;
    C_xxx += v18;
    C_mixed_zxz += v18;
    Real DDW_xx = -dx_W * C_xxx;
    Real C_yxx = C_low_yxx * g_up_yy + C_low_zxx * g_up_yz;
    const Real v19 = C_low_xxx * g_up_xy;
    C_yxx += v19;
    DDW_xx += -dy_W * C_yxx;
    const Real C_mixed_xxy = C_low_xxy * g_up_yy + C_low_xxz * g_up_yz + v19;
    Real C_zxx = C_low_yxx * g_up_yz + C_low_zxx * g_up_zz;
    const Real v20 = C_low_xxx * g_up_xz;
    C_zxx += v20;
    DDW_xx += -dz_W * C_zxx;
    const Real C_mixed_xxz = C_low_xxy * g_up_yz + C_low_xxz * g_up_zz + v20;
    const Real dxx_W = gradient(4, 0, 0);
    DDW_xx += dxx_W;
    DDW_ += DDW_xx * g_up_xx;
    Real R_xx = W * DDW_xx;
    const Real dy_g_xy = gradient(8, 1);
    C_low_xyy += dy_g_xy;
    C_mixed_xyy += C_low_xyy * g_up_yy;
    C_mixed_xyz += C_low_xyy * g_up_yz;
    Real C_xyy = C_low_xyy * g_up_xx;
    const Real dz_g_yy = gradient(6, 2);
    const Real v21 = Real(0.5) * dz_g_yy;
    Real C_low_zyy = -v21;
    const Real C_low_yyz = v21;
    const Real dy_g_yz = gradient(9, 1);
    C_low_zyy += dy_g_yz;
    C_xyy += C_low_zyy * g_up_xz;
    const Real dy_g_yy = gradient(6, 1);
    const Real C_low_yyy = Real(0.5) * dy_g_yy;
    const Real v22 = C_low_yyy * g_up_xy;
    C_xyy += v22;
    const Real C_mixed_yyx = C_low_yxy * g_up_xx + C_low_yyz * g_up_xz + v22;
    Real DDW_yy = -dx_W * C_xyy;
    const Real v23 = C_low_xyy * g_up_xy;
    C_mixed_xyx += v23;
    Real C_yyy = v23;
    const Real v24 = C_low_yyy * g_up_yy;
    C_yyy += v24;
    Real C_mixed_yyy = v24 + v4;
    Real C_mixed_yxx = C_low_yxx * g_up_xx + v4;
    const Real v25 = C_low_zyy * g_up_yz;
    C_yyy += v25;
    DDW_yy += -dy_W * C_yyy;
    C_mixed_zyz += v25;
    Real C_zyy = C_low_xyy * g_up_xz + C_low_zyy * g_up_zz;
    const Real v26 = C_low_yyy * g_up_yz;
    C_zyy += v26;
    DDW_yy += -dz_W * C_zyy;
    const Real C_mixed_yyz = C_low_yxy * g_up_xz + C_low_yyz * g_up_zz + v26;
    const Real dyy_W = gradient(4, 1, 1);
    DDW_yy += dyy_W;
    DDW_ += DDW_yy * g_up_yy;
    Real R_yy = W * DDW_yy;
    const Real dx_g_zz = gradient(7, 0);
    const Real v27 = Real(0.5) * dx_g_zz;
    Real C_low_xzz = -v27;
    const Real C_low_zxz = v27;
    const Real dz_g_xz = gradient(10, 2);
    C_low_xzz += dz_g_xz;
    Real C_xzz = C_low_xzz * g_up_xx;
    const Real dy_g_zz = gradient(7, 1);
    const Real v28 = Real(0.5) * dy_g_zz;
    Real C_low_yzz = -v28;
    const Real C_low_zyz = v28;
    const Real dz_g_yz = gradient(9, 2);
    C_low_yzz += dz_g_yz;
    C_xzz += C_low_yzz * g_up_xy;
    const Real dz_g_zz = gradient(7, 2);
    const Real C_low_zzz = Real(0.5) * dz_g_zz;
    const Real v29 = C_low_zzz * g_up_xz;
    C_xzz += v29;
    const Real C_mixed_zzx = C_low_zxz * g_up_xx + C_low_zyz * g_up_xy + v29;
    Real DDW_zz = -dx_W * C_xzz;
    Real C_yzz = C_low_xzz * g_up_xy + C_low_yzz * g_up_yy;
    const Real v30 = C_low_zzz * g_up_yz;
    C_yzz += v30;
    DDW_zz += -dy_W * C_yzz;
    const Real C_mixed_zzy = C_low_zxz * g_up_xy + C_low_zyz * g_up_yy + v30;
    const Real v31 = C_low_xzz * g_up_xz;
    Real C_zzz = v31;
    Real C_mixed_xzx = v31;
    const Real v32 = C_low_yzz * g_up_yz;
    C_zzz += v32;
    Real C_mixed_yzy = v32;
    const Real v33 = C_low_zzz * g_up_zz;
    C_zzz += v33;
    DDW_zz += -dz_W * C_zzz;
    Real C_mixed_zzz = v33;
    const Real dzz_W = gradient(4, 2, 2);
    DDW_zz += dzz_W;
    DDW_ += DDW_zz * g_up_zz;
    Real R_zz = W * DDW_zz;
    const Real v34 = C_low_xxz * g_up_xx;
    C_mixed_xzx += v34;
    Real C_xxz = v34;
    const Real C_low_yxz = v6 + v5 - v7;
    C_mixed_yxz += C_low_yxz * g_up_zz;
    const Real C_low_xyz = v7 + v5 - v6;
    C_mixed_xyz += C_low_xyz * g_up_zz;
    const Real v35 = C_low_yxz * g_up_xy;
    C_xxz += v35;
    C_mixed_yzy += v35;
    const Real v36 = C_low_zxz * g_up_xz;
    C_xxz += v36;
    C_mixed_zzz += v36;
    Real C_mixed_zxx = C_low_zxx * g_up_xx + v36;
    Real DDW_xz = -dx_W * C_xxz;
    Real C_yxz = C_low_yxz * g_up_yy;
    const Real v37 = C_low_xxz * g_up_xy;
    C_yxz += v37;
    const Real C_mixed_xzy = C_low_xyz * g_up_yy + C_low_xzz * g_up_yz + v37;
    const Real v38 = C_low_zxz * g_up_yz;
    C_yxz += v38;
    DDW_xz += -dy_W * C_yxz;
    const Real C_mixed_zxy = C_low_zxx * g_up_xy + C_low_zxy * g_up_yy + v38;
    const Real v39 = C_low_xxz * g_up_xz;
    C_mixed_xxx += v39;
    Real C_zxz = v39;
    Real C_mixed_xzz = C_low_xzz * g_up_zz + v39;
    const Real v40 = C_low_yxz * g_up_yz;
    C_zxz += v40;
    C_mixed_yxy += v40;
    const Real v41 = C_low_zxz * g_up_zz;
    C_zxz += v41;
    DDW_xz += -dz_W * C_zxz;
    C_mixed_zxz += v41;
    const Real dxz_W = gradient(4, 0, 2);
    DDW_xz += dxz_W;
    const Real v42 = Real(2) * g_up_xz;
    DDW_ += v42 * DDW_xz;
    Real R_xz = W * DDW_xz;
    Real C_xyz = C_low_xyz * g_up_xx;
    const Real v43 = C_low_yyz * g_up_xy;
    C_xyz += v43;
    const Real C_mixed_yzx = C_low_yxz * g_up_xx + C_low_yzz * g_up_xz + v43;
    const Real v44 = C_low_zyz * g_up_xz;
    C_xyz += v44;
    const Real C_mixed_zyx = C_low_zxy * g_up_xx + C_low_zyy * g_up_xy + v44;
    Real DDW_yz = -dx_W * C_xyz;
    const Real v45 = C_low_xyz * g_up_xy;
    C_mixed_xzx += v45;
    Real C_yyz = v45;
    const Real v46 = C_low_yyz * g_up_yy;
    C_yyz += v46;
    C_mixed_yzy += v46;
    const Real v47 = C_low_zyz * g_up_yz;
    C_yyz += v47;
    DDW_yz += -dy_W * C_yyz;
    C_mixed_zzz += v47;
    Real C_mixed_zyy = C_low_zyy * g_up_yy + v47;
    const Real v48 = C_low_xyz * g_up_xz;
    C_mixed_xyx += v48;
    Real C_zyz = v48;
    const Real v49 = C_low_yyz * g_up_yz;
    C_zyz += v49;
    C_mixed_yyy += v49;
    Real C_mixed_yzz = C_low_yzz * g_up_zz + v49;
    const Real v50 = C_low_zyz * g_up_zz;
    C_zyz += v50;
    DDW_yz += -dz_W * C_zyz;
    C_mixed_zyz += v50;
    const Real dyz_W = gradient(4, 1, 2);
    DDW_yz += dyz_W;
    const Real v51 = Real(2) * g_up_yz;
    DDW_ += v51 * DDW_yz;
    Real R_W_ = W * DDW_;
    Real R_yz = W * DDW_yz;
    const Real v52 = Real(2) * dx_W;
    R_W_ += -v52 * dW_up_x;
    const Real v53 = Real(2) * dy_W;
    R_W_ += -v53 * dW_up_y;
    const Real v54 = Real(2) * dz_W;
    R_W_ += -v54 * dW_up_z;
    R_xx += g_xx * R_W_;
    R_yy += g_yy * R_W_;
    R_zz += g_zz * R_W_;
    R_xy += g_xy * R_W_;
    R_xz += g_xz * R_W_;
    R_yz += g_yz * R_W_;
    const Real v55 = C_low_xyz * g_up_yz;
    C_mixed_xyy += v55;
    C_mixed_xzz += v55;
    const Real W2 = W * W;
    const Real v56 = C_low_zxy * g_up_xy;
    C_mixed_zxx += v56;
    C_mixed_zyy += v56;
    const Real dxy_g_xy = gradient(8, 0, 1);
    Real laplace_g_xy = v14 * dxy_g_xy;
    const Real dxz_g_xy = gradient(8, 0, 2);
    laplace_g_xy += v42 * dxz_g_xy;
    const Real dyz_g_xy = gradient(8, 1, 2);
    laplace_g_xy += v51 * dyz_g_xy;
    const Real dxx_g_xy = gradient(8, 0, 0);
    laplace_g_xy += dxx_g_xy * g_up_xx;
    const Real dyy_g_xy = gradient(8, 1, 1);
    laplace_g_xy += dyy_g_xy * g_up_yy;
    const Real dzz_g_xy = gradient(8, 2, 2);
    laplace_g_xy += dzz_g_xy * g_up_zz;
    Real R_half_xy = C_mixed_yxy * C_xxy + C_mixed_yxz * C_xxz + C_mixed_yzx * C_zxx +
        C_mixed_yzy * C_zxy;
    const Real C_contracted_x = v14 * C_xxy + v42 * C_xxz + v51 * C_xyz + C_xxx * g_up_xx +
        C_xyy * g_up_yy + C_xzz * g_up_zz;
    const Real v57 = Real(0.5) * C_contracted_x;
    Real R_half_xx = v57 * C_low_xxx + C_mixed_xyx * C_yxx + C_mixed_xyy * C_yxy +
        C_mixed_xyz * C_yxz + C_mixed_xzx * C_zxx + C_mixed_xzy * C_zxy + C_mixed_xzz * C_zxz;
    R_half_xy += v57 * C_low_xxy;
    Real R_half_yx = v57 * C_low_yxx + C_mixed_xxx * C_xxy + C_mixed_xxy * C_xyy +
        C_mixed_xxz * C_xyz + C_mixed_xyx * C_yxy + C_mixed_xyy * C_yyy + C_mixed_xyz * C_yyz +
        C_mixed_xzx * C_zxy + C_mixed_xzy * C_zyy + C_mixed_xzz * C_zyz;
    Real R_half_zx = v57 * C_low_zxx + C_mixed_xxx * C_xxz + C_mixed_xxy * C_xyz +
        C_mixed_xxz * C_xzz + C_mixed_xyx * C_yxz + C_mixed_xyy * C_yyz + C_mixed_xyz * C_yzz +
        C_mixed_xzx * C_zxz + C_mixed_xzy * C_zyz + C_mixed_xzz * C_zzz;
    const Real v58 = C_mixed_xxx * C_xxx + C_mixed_xxy * C_xxy + C_mixed_xxz * C_xxz;
    R_half_xx += v58;
    const Real C_contracted_y = v14 * C_yxy + v42 * C_yxz + v51 * C_yyz + C_yxx * g_up_xx +
        C_yyy * g_up_yy + C_yzz * g_up_zz;
    const Real v59 = Real(0.5) * C_contracted_y;
    R_half_xx += v59 * C_low_xxy;
    Real R_half_yy = v57 * C_low_yxy + v59 * C_low_yyy + C_mixed_yxy * C_xyy + C_mixed_yxz * C_xyz +
        C_mixed_yzx * C_zxy + C_mixed_yzy * C_zyy;
    R_half_yx += v59 * C_low_yxy;
    R_half_xy += v59 * C_low_xyy;
    R_half_zx += v59 * C_low_zxy;
    Real R_half_zy = v57 * C_low_zxy + v59 * C_low_zyy + C_mixed_yxy * C_xyz + C_mixed_yxz * C_xzz +
        C_mixed_yyx * C_yxz + C_mixed_yyy * C_yyz + C_mixed_yyz * C_yzz + C_mixed_yzx * C_zxz +
        C_mixed_yzy * C_zyz;
    const Real C_contracted_z = v14 * C_zxy + v42 * C_zxz + v51 * C_zyz + C_zxx * g_up_xx +
        C_zyy * g_up_yy + C_zzz * g_up_zz;
    const Real v60 = Real(0.5) * C_contracted_z;
    R_half_xx += v60 * C_low_xxz;
    Real R_half_xz = v57 * C_low_xxz + v59 * C_low_xyz + v60 * C_low_xzz + C_mixed_zxx * C_xxx +
        C_mixed_zxy * C_xxy + C_mixed_zxz * C_xxz + C_mixed_zyx * C_yxx + C_mixed_zyy * C_yxy +
        C_mixed_zyz * C_yxz;
    R_half_yy += v60 * C_low_yyz;
    Real R_half_yz = v57 * C_low_yxz + v59 * C_low_yyz + v60 * C_low_yzz + C_mixed_zxx * C_xxy +
        C_mixed_zxy * C_xyy + C_mixed_zxz * C_xyz + C_mixed_zyx * C_yxy + C_mixed_zyy * C_yyy +
        C_mixed_zyz * C_yyz;
    Real R_half_zz = v57 * C_low_zxz + v59 * C_low_zyz + v60 * C_low_zzz + C_mixed_zxx * C_xxz +
        C_mixed_zxy * C_xyz + C_mixed_zxz * C_xzz + C_mixed_zyx * C_yxz + C_mixed_zyy * C_yyz +
        C_mixed_zyz * C_yzz;
    R_half_zy += v60 * C_low_zyz;
    R_half_xy += v60 * C_low_xyz;
    R_half_yx += v60 * C_low_yxz;
    const Real v61 = C_low_yxz * g_up_xz;
    C_mixed_yxx += v61;
    R_half_yy += C_mixed_yxx * C_xxy;
    R_half_xy += C_mixed_yxx * C_xxx;
    R_half_zy += C_mixed_yxx * C_xxz;
    C_mixed_yzz += v61;
    R_half_yy += C_mixed_yzz * C_zyz;
    R_half_xy += C_mixed_yzz * C_zxz;
    R_half_zy += C_mixed_yzz * C_zzz;
    R_half_zx += v60 * C_low_zxz;
    const Real v62 = C_mixed_yyx * C_yxx + C_mixed_yyy * C_yxy + C_mixed_yyz * C_yxz;
    R_half_xy += v62;
    const Real v63 = C_mixed_yyx * C_yxy + C_mixed_yyy * C_yyy + C_mixed_yyz * C_yyz;
    R_half_yy += v63;
    const Real dy_Gamma_x = gradient(19, 1);
    const Real v64 = Real(0.5) * g_xx;
    R_half_xy += v64 * dy_Gamma_x;
    const Real dy_Gamma_y = gradient(20, 1);
    const Real v65 = Real(0.5) * g_xy;
    R_half_yy += v65 * dy_Gamma_x;
    R_half_xy += v65 * dy_Gamma_y;
    const Real dy_Gamma_z = gradient(21, 1);
    const Real v66 = Real(0.5) * g_xz;
    R_half_xy += v66 * dy_Gamma_z;
    R_half_zy += v66 * dy_Gamma_x;
    const Real dx_Gamma_x = gradient(19, 0);
    R_half_xx += v64 * dx_Gamma_x;
    R_half_yx += v65 * dx_Gamma_x;
    R_half_zx += v66 * dx_Gamma_x;
    const Real dx_Gamma_y = gradient(20, 0);
    R_half_xx += v65 * dx_Gamma_y;
    const Real v67 = Real(0.5) * g_yy;
    R_half_yy += v67 * dy_Gamma_y;
    R_half_yx += v67 * dx_Gamma_y;
    const Real dx_Gamma_z = gradient(21, 0);
    R_half_xx += v66 * dx_Gamma_z;
    const Real v68 = Real(0.5) * g_yz;
    R_half_yy += v68 * dy_Gamma_z;
    R_half_yx += v68 * dx_Gamma_z;
    R_xy += (C_mixed_xyx * C_xxx + C_mixed_xyy * C_xxy + C_mixed_xyz * C_xxz + C_mixed_zyx * C_zxx +
        C_mixed_zyy * C_zxy + C_mixed_zyz * C_zxz + v62 + R_half_xy + R_half_yx -
        Real(0.5) * laplace_g_xy) * W2;
    drive_xy += lapse * R_xy;
    Real R = v14 * R_xy;
    R_half_zx += v68 * dx_Gamma_y;
    R_half_zy += v68 * dy_Gamma_y;
    Real dt_At_xy = drive_xy;
    Real drive = v14 * drive_xy;
    Real DD_lapse_conformal_xz = -dx_lapse * C_xxz - dy_lapse * C_yxz - dz_lapse * C_zxz;
    const Real dxz_lapse = gradient(0, 0, 2);
    DD_lapse_conformal_xz += dxz_lapse;
    const Real DD_lapse_xz = W * (W * DD_lapse_conformal_xz + dx_W * dz_lapse + dx_lapse * dz_W -
        g_xz * dW_d_lapse);
    laplace_lapse += v42 * DD_lapse_xz;
    Real drive_xz = -DD_lapse_xz;
    const Real dxy_g_xz = gradient(10, 0, 1);
    Real laplace_g_xz = v14 * dxy_g_xz;
    const Real dxz_g_xz = gradient(10, 0, 2);
    laplace_g_xz += v42 * dxz_g_xz;
    const Real dyz_g_xz = gradient(10, 1, 2);
    laplace_g_xz += v51 * dyz_g_xz;
    const Real dxx_g_xz = gradient(10, 0, 0);
    laplace_g_xz += dxx_g_xz * g_up_xx;
    const Real dyy_g_xz = gradient(10, 1, 1);
    laplace_g_xz += dyy_g_xz * g_up_yy;
    const Real dzz_g_xz = gradient(10, 2, 2);
    laplace_g_xz += dzz_g_xz * g_up_zz;
    const Real dz_Gamma_x = gradient(19, 2);
    R_half_zz += v66 * dz_Gamma_x;
    R_half_xz += v64 * dz_Gamma_x;
    R_half_yz += v65 * dz_Gamma_x;
    const Real dz_Gamma_y = gradient(20, 2);
    R_half_zz += v68 * dz_Gamma_y;
    R_half_xz += v65 * dz_Gamma_y;
    R_half_yz += v67 * dz_Gamma_y;
    const Real dz_Gamma_z = gradient(21, 2);
    R_half_xz += v66 * dz_Gamma_z;
    R_half_yz += v68 * dz_Gamma_z;
    const Real v69 = C_mixed_zzx * C_zxx + C_mixed_zzy * C_zxy + C_mixed_zzz * C_zxz;
    R_half_xz += v69;
    const Real v70 = Real(0.5) * g_zz;
    R_half_zz += v70 * dz_Gamma_z;
    R_half_zx += v70 * dx_Gamma_z;
    R_xz += (C_mixed_xzx * C_xxx + C_mixed_xzy * C_xxy + C_mixed_xzz * C_xxz + C_mixed_yzx * C_yxx +
        C_mixed_yzy * C_yxy + C_mixed_yzz * C_yxz + v69 + R_half_xz + R_half_zx -
        Real(0.5) * laplace_g_xz) * W2;
    drive_xz += lapse * R_xz;
    drive += v42 * drive_xz;
    Real dt_At_xz = drive_xz;
    R += v42 * R_xz;
    R_half_zy += v70 * dy_Gamma_z;
    Real DD_lapse_conformal_yz = -dx_lapse * C_xyz - dy_lapse * C_yyz - dz_lapse * C_zyz;
    const Real dyz_lapse = gradient(0, 1, 2);
    DD_lapse_conformal_yz += dyz_lapse;
    const Real DD_lapse_yz = W * (W * DD_lapse_conformal_yz + dy_W * dz_lapse + dy_lapse * dz_W -
        g_yz * dW_d_lapse);
    laplace_lapse += v51 * DD_lapse_yz;
    Real drive_yz = -DD_lapse_yz;
    const Real dxy_g_yz = gradient(9, 0, 1);
    Real laplace_g_yz = v14 * dxy_g_yz;
    const Real dxz_g_yz = gradient(9, 0, 2);
    laplace_g_yz += v42 * dxz_g_yz;
    const Real dyz_g_yz = gradient(9, 1, 2);
    laplace_g_yz += v51 * dyz_g_yz;
    const Real dxx_g_yz = gradient(9, 0, 0);
    laplace_g_yz += dxx_g_yz * g_up_xx;
    const Real dyy_g_yz = gradient(9, 1, 1);
    laplace_g_yz += dyy_g_yz * g_up_yy;
    const Real dzz_g_yz = gradient(9, 2, 2);
    laplace_g_yz += dzz_g_yz * g_up_zz;
    const Real v71 = C_mixed_zzx * C_zxy + C_mixed_zzy * C_zyy + C_mixed_zzz * C_zyz;
    R_half_yz += v71;
    R_yz += (C_mixed_xzx * C_xxy + C_mixed_xzy * C_xyy + C_mixed_xzz * C_xyz + C_mixed_yzx * C_yxy +
        C_mixed_yzy * C_yyy + C_mixed_yzz * C_yyz + v71 + R_half_yz + R_half_zy -
        Real(0.5) * laplace_g_yz) * W2;
    drive_yz += lapse * R_yz;
    drive += v51 * drive_yz;
    Real dt_At_yz = drive_yz;
    R += v51 * R_yz;
    const Real v72 = C_mixed_zzx * C_zxz + C_mixed_zzy * C_zyz + C_mixed_zzz * C_zzz;
    R_half_zz += v72;
    Real DD_lapse_conformal_xx = -dx_lapse * C_xxx - dy_lapse * C_yxx - dz_lapse * C_zxx;
    const Real dxx_lapse = gradient(0, 0, 0);
    DD_lapse_conformal_xx += dxx_lapse;
    const Real DD_lapse_xx = W * (W * DD_lapse_conformal_xx + v52 * dx_lapse - g_xx * dW_d_lapse);
    laplace_lapse += DD_lapse_xx * g_up_xx;
    Real drive_xx = -DD_lapse_xx;
    const Real dxy_g_xx = gradient(5, 0, 1);
    Real laplace_g_xx = v14 * dxy_g_xx;
    const Real dxz_g_xx = gradient(5, 0, 2);
    laplace_g_xx += v42 * dxz_g_xx;
    const Real dyz_g_xx = gradient(5, 1, 2);
    laplace_g_xx += v51 * dyz_g_xx;
    const Real dxx_g_xx = gradient(5, 0, 0);
    laplace_g_xx += dxx_g_xx * g_up_xx;
    const Real dyy_g_xx = gradient(5, 1, 1);
    laplace_g_xx += dyy_g_xx * g_up_yy;
    const Real dzz_g_xx = gradient(5, 2, 2);
    laplace_g_xx += dzz_g_xx * g_up_zz;
    R_xx += (Real(2) * R_half_xx + C_mixed_yxx * C_yxx + C_mixed_yxy * C_yxy + C_mixed_yxz * C_yxz +
        C_mixed_zxx * C_zxx + C_mixed_zxy * C_zxy + C_mixed_zxz * C_zxz + v58 -
        Real(0.5) * laplace_g_xx) * W2;
    drive_xx += lapse * R_xx;
    drive += drive_xx * g_up_xx;
    R += R_xx * g_up_xx;
    Real dt_At_xx = drive_xx;
    Real DD_lapse_conformal_yy = -dx_lapse * C_xyy - dy_lapse * C_yyy - dz_lapse * C_zyy;
    const Real dyy_lapse = gradient(0, 1, 1);
    DD_lapse_conformal_yy += dyy_lapse;
    const Real DD_lapse_yy = W * (W * DD_lapse_conformal_yy + v53 * dy_lapse - g_yy * dW_d_lapse);
    laplace_lapse += DD_lapse_yy * g_up_yy;
    Real drive_yy = -DD_lapse_yy;
    const Real dxy_g_yy = gradient(6, 0, 1);
    Real laplace_g_yy = v14 * dxy_g_yy;
    const Real dxz_g_yy = gradient(6, 0, 2);
    laplace_g_yy += v42 * dxz_g_yy;
    const Real dyz_g_yy = gradient(6, 1, 2);
    laplace_g_yy += v51 * dyz_g_yy;
    const Real dxx_g_yy = gradient(6, 0, 0);
    laplace_g_yy += dxx_g_yy * g_up_xx;
    const Real dyy_g_yy = gradient(6, 1, 1);
    laplace_g_yy += dyy_g_yy * g_up_yy;
    const Real dzz_g_yy = gradient(6, 2, 2);
    laplace_g_yy += dzz_g_yy * g_up_zz;
    R_yy += (Real(2) * R_half_yy + C_mixed_xyx * C_xxy + C_mixed_xyy * C_xyy + C_mixed_xyz * C_xyz +
        C_mixed_zyx * C_zxy + C_mixed_zyy * C_zyy + C_mixed_zyz * C_zyz + v63 -
        Real(0.5) * laplace_g_yy) * W2;
    drive_yy += lapse * R_yy;
    drive += drive_yy * g_up_yy;
    R += R_yy * g_up_yy;
    Real dt_At_yy = drive_yy;
    Real DD_lapse_conformal_zz = -dx_lapse * C_xzz - dy_lapse * C_yzz - dz_lapse * C_zzz;
    Real pull_y = dy_lapse;
    Real pull_x = dx_lapse;
    const Real dzz_lapse = gradient(0, 2, 2);
    DD_lapse_conformal_zz += dzz_lapse;
    const Real DD_lapse_zz = W * (W * DD_lapse_conformal_zz + v54 * dz_lapse - g_zz * dW_d_lapse);
    laplace_lapse += DD_lapse_zz * g_up_zz;
    Real dt_K_hat = -laplace_lapse;
    Real drive_zz = -DD_lapse_zz;
    Real pull_z = dz_lapse;
    const Real dxy_g_zz = gradient(7, 0, 1);
    Real laplace_g_zz = v14 * dxy_g_zz;
    const Real dxz_g_zz = gradient(7, 0, 2);
    laplace_g_zz += v42 * dxz_g_zz;
    const Real dyz_g_zz = gradient(7, 1, 2);
    laplace_g_zz += v51 * dyz_g_zz;
    const Real dxx_g_zz = gradient(7, 0, 0);
    laplace_g_zz += dxx_g_zz * g_up_xx;
    const Real dyy_g_zz = gradient(7, 1, 1);
    laplace_g_zz += dyy_g_zz * g_up_yy;
    const Real dzz_g_zz = gradient(7, 2, 2);
    laplace_g_zz += dzz_g_zz * g_up_zz;
    R_zz += (Real(2) * R_half_zz + C_mixed_xzx * C_xxz + C_mixed_xzy * C_xyz + C_mixed_xzz * C_xzz +
        C_mixed_yzx * C_yxz + C_mixed_yzy * C_yyz + C_mixed_yzz * C_yzz + v72 -
        Real(0.5) * laplace_g_zz) * W2;
    drive_zz += lapse * R_zz;
    drive += drive_zz * g_up_zz;
    const Real v73 = Real(0.3333333333333333) * drive;
    dt_At_xx += -g_xx * v73;
    dt_At_yy += -g_yy * v73;
    dt_At_xy += -g_xy * v73;
    dt_At_yz += -g_yz * v73;
    dt_At_xz += -g_xz * v73;
    Real dt_At_zz = drive_zz - g_zz * v73;
    R += R_zz * g_up_zz;
    Real hamiltonian = R;
    const Real At_xx = q[12];
    const Real dy_shift_x = gradient(1, 1);
    dt_At_xy += At_xx * dy_shift_x;
    const Real At_xy = q[15];
    const Real dx_shift_x = gradient(1, 0);
    dt_At_xy += At_xy * dx_shift_x;
    const Real dy_shift_y = gradient(2, 1);
    dt_At_xy += At_xy * dy_shift_y;
    Real div_shift = dx_shift_x + dy_shift_y;
    const Real dz_shift_z = gradient(3, 2);
    div_shift += dz_shift_z;
    const Real v74 = Real(0.6666666666666666) * div_shift;
    dt_At_xx += -At_xx * v74;
    dt_At_xy += -At_xy * v74;
    const Real At_xz = q[17];
    dt_At_yz += At_xz * dy_shift_x;
    dt_At_xz += At_xz * dx_shift_x + At_xz * dz_shift_z - At_xz * v74;
    const Real dy_shift_z = gradient(3, 1);
    dt_At_xy += At_xz * dy_shift_z;
    const Real At_yy = q[13];
    dt_At_yy += -At_yy * v74;
    const Real dx_shift_y = gradient(2, 0);
    dt_At_xy += At_yy * dx_shift_y;
    const Real At_yz = q[16];
    dt_At_yz += At_yz * dy_shift_y + At_yz * dz_shift_z - At_yz * v74;
    dt_At_xz += At_yz * dx_shift_y;
    const Real dx_shift_z = gradient(3, 0);
    dt_At_xy += At_yz * dx_shift_z;
    const Real K_hat = q[11];
    Real K = K_hat;
    const Real Theta = q[18];
    K += Real(2) * Theta;
    const Real dt_W = Real(0.3333333333333333) * W * (lapse * K - div_shift);
    const Real inverse = 1 / hugoniot::max(Real(0.0001), W);
    const Real dW_over_W_y = inverse * dy_W;
    const Real dW_over_W_z = inverse * dz_W;
    const Real dW_over_W_x = inverse * dx_W;
    const Real At_mixed_xy = At_xy * g_up_xx + At_yy * g_up_xy + At_yz * g_up_xz;
    Real At_mixed_yy = At_yy * g_up_yy;
    const Real v75 = At_xy * g_up_xy;
    At_mixed_yy += v75;
    Real At_mixed_xx = At_xx * g_up_xx + v75;
    const Real v76 = At_yz * g_up_yz;
    At_mixed_yy += v76;
    Real At_mixed_zz = v76;
    const Real At_mixed_zy = At_xy * g_up_xz + At_yy * g_up_yz + At_yz * g_up_zz;
    const Real v77 = Real(2) * At_xy;
    dt_At_xx += v77 * dx_shift_y;
    dt_At_yy += v77 * dy_shift_x;
    const Real v78 = Real(2) * At_xz;
    dt_At_xx += v78 * dx_shift_z;
    const Real v79 = Real(2) * At_xx;
    dt_At_xy += lapse * (At_xy * K - v77 * At_mixed_yy - v78 * At_mixed_zy - v79 * At_mixed_xy);
    const Real dz_shift_x = gradient(1, 2);
    dt_At_zz += v78 * dz_shift_x;
    dt_At_yz += At_xy * dz_shift_x;
    dt_At_xz += At_xx * dz_shift_x;
    const Real dz_shift_y = gradient(2, 2);
    dt_At_yz += At_yy * dz_shift_y;
    dt_At_xz += At_xy * dz_shift_y;
    const Real At_zz = q[14];
    At_mixed_zz += At_zz * g_up_zz;
    dt_At_zz += -At_zz * v74;
    dt_At_yz += At_zz * dy_shift_z;
    dt_At_xz += At_zz * dx_shift_z;
    const Real At_mixed_xz = At_xz * g_up_xx + At_yz * g_up_xy + At_zz * g_up_xz;
    const Real At_mixed_yz = At_xz * g_up_xy + At_yz * g_up_yy + At_zz * g_up_yz;
    const Real v80 = At_xz * g_up_xz;
    At_mixed_xx += v80;
    At_mixed_zz += v80;
    dt_At_xz += lapse * (At_xz * K - v77 * At_mixed_yz - v78 * At_mixed_zz - v79 * At_mixed_xz);
    const Real v81 = Real(2) * At_yz;
    dt_At_yy += v81 * dy_shift_z;
    dt_At_zz += lapse * (At_zz * K - v78 * At_mixed_xz - v81 * At_mixed_yz -
        Real(2) * At_zz * At_mixed_zz) + v81 * dz_shift_y;
    const Real v82 = Real(2) * At_yy;
    dt_At_yy += lapse * (At_yy * K - v77 * At_mixed_xy - v81 * At_mixed_zy - v82 * At_mixed_yy);
    dt_At_yz += lapse * (At_yz * K - v77 * At_mixed_xz - v81 * At_mixed_zz - v82 * At_mixed_yz);
    Real At_up_zz = At_mixed_zy * g_up_yz + At_mixed_zz * g_up_zz;
    const Real v83 = Real(2) * dx_shift_x;
    dt_At_xx += At_xx * v83;
    Real dt_g_xx = g_xx * v83 - g_xx * v74;
    const Real At_mixed_yx = At_xx * g_up_xy + At_xy * g_up_yy + At_xz * g_up_yz;
    const Real At_mixed_zx = At_xx * g_up_xz + At_xy * g_up_yz + At_xz * g_up_zz;
    At_up_zz += At_mixed_zx * g_up_xz;
    dt_At_xx += lapse * (At_xx * K - v77 * At_mixed_yx - v78 * At_mixed_zx - v79 * At_mixed_xx);
    const Real v84 = K * K;
    hamiltonian += Real(0.6666666666666666) * v84;
    const Real v85 = Real(2) * dy_shift_y;
    dt_At_yy += At_yy * v85;
    Real dt_g_yy = g_yy * v85 - g_yy * v74;
    const Real v86 = Real(2) * dz_shift_z;
    dt_At_zz += At_zz * v86;
    Real dt_g_zz = g_zz * v86 - g_zz * v74;
    Real At_squared = At_zz * At_up_zz;
    const Real At_up_xx = At_mixed_xx * g_up_xx + At_mixed_xy * g_up_xy + At_mixed_xz * g_up_xz;
    At_squared += At_xx * At_up_xx;
    const Real At_up_yy = At_mixed_yx * g_up_xy + At_mixed_yy * g_up_yy + At_mixed_yz * g_up_yz;
    At_squared += At_yy * At_up_yy;
    const Real At_up_yz = At_mixed_yx * g_up_xz + At_mixed_yy * g_up_yz + At_mixed_yz * g_up_zz;
    At_squared += v81 * At_up_yz;
    const Real v87 = Real(2) * At_up_yz;
    const Real At_up_xy = At_mixed_xx * g_up_xy + At_mixed_xy * g_up_yy + At_mixed_xz * g_up_yz;
    At_squared += v77 * At_up_xy;
    const Real At_up_xz = At_mixed_xx * g_up_xz + At_mixed_xy * g_up_yz + At_mixed_xz * g_up_zz;
    At_squared += v78 * At_up_xz;
    dt_K_hat += lapse * (Real(0.3333333333333333) * v84 + At_squared);
    hamiltonian += -At_squared;
    Real dt_Theta = Real(0.5) * lapse * hamiltonian;
    const Real damping = lapse * kappa_1;
    const Real v88 = Theta * damping;
    dt_K_hat += (Real(1) - kappa_2) * v88;
    dt_Theta += -(Real(2) + kappa_2) * v88;
    const Real v89 = Real(2) * damping;
    Real dt_Gamma_x = v74 * C_contracted_x - dx_shift_x * C_contracted_x -
        dy_shift_x * C_contracted_y - dz_shift_x * C_contracted_z;
    const Real dxy_shift_x = gradient(1, 0, 1);
    dt_Gamma_x += v14 * dxy_shift_x;
    Real Gamma_drive_y = Real(0.3333333333333333) * dxy_shift_x;
    const Real dxz_shift_x = gradient(1, 0, 2);
    dt_Gamma_x += v42 * dxz_shift_x;
    Real Gamma_drive_z = Real(0.3333333333333333) * dxz_shift_x;
    const Real dyz_shift_x = gradient(1, 1, 2);
    dt_Gamma_x += v51 * dyz_shift_x;
    const Real dxx_shift_x = gradient(1, 0, 0);
    dt_Gamma_x += dxx_shift_x * g_up_xx;
    Real Gamma_drive_x = Real(0.3333333333333333) * dxx_shift_x;
    const Real dyy_shift_x = gradient(1, 1, 1);
    dt_Gamma_x += dyy_shift_x * g_up_yy;
    const Real dzz_shift_x = gradient(1, 2, 2);
    dt_Gamma_x += dzz_shift_x * g_up_zz;
    const Real dxy_shift_y = gradient(2, 0, 1);
    Gamma_drive_x += Real(0.3333333333333333) * dxy_shift_y;
    Real dt_Gamma_y = v74 * C_contracted_y + v14 * dxy_shift_y - dx_shift_y * C_contracted_x -
        dy_shift_y * C_contracted_y - dz_shift_y * C_contracted_z;
    const Real dxz_shift_z = gradient(3, 0, 2);
    Gamma_drive_x += Real(0.3333333333333333) * dxz_shift_z;
    Real dt_Gamma_z = v74 * C_contracted_z + v42 * dxz_shift_z - dx_shift_z * C_contracted_x -
        dy_shift_z * C_contracted_y - dz_shift_z * C_contracted_z;
    const Real dx_K_hat = gradient(11, 0);
    const Real dx_Theta = gradient(18, 0);
    const Real v90 = Real(0.6666666666666666) * lapse;
    Gamma_drive_x += -(Real(2) * dx_K_hat + dx_Theta) * v90;
    dt_Gamma_x += Gamma_drive_x * g_up_xx;
    dt_Gamma_y += Gamma_drive_x * g_up_xy;
    dt_Gamma_z += Gamma_drive_x * g_up_xz;
    const Real dyy_shift_y = gradient(2, 1, 1);
    Gamma_drive_y += Real(0.3333333333333333) * dyy_shift_y;
    dt_Gamma_y += dyy_shift_y * g_up_yy;
    const Real dyz_shift_z = gradient(3, 1, 2);
    Gamma_drive_y += Real(0.3333333333333333) * dyz_shift_z;
    dt_Gamma_z += v51 * dyz_shift_z;
    const Real dy_K_hat = gradient(11, 1);
    const Real dy_Theta = gradient(18, 1);
    Gamma_drive_y += -(Real(2) * dy_K_hat + dy_Theta) * v90;
    dt_Gamma_x += Gamma_drive_y * g_up_xy;
    dt_Gamma_y += Gamma_drive_y * g_up_yy;
    dt_Gamma_z += Gamma_drive_y * g_up_yz;
    const Real dyz_shift_y = gradient(2, 1, 2);
    Gamma_drive_z += Real(0.3333333333333333) * dyz_shift_y;
    dt_Gamma_y += v51 * dyz_shift_y;
    const Real dzz_shift_z = gradient(3, 2, 2);
    Gamma_drive_z += Real(0.3333333333333333) * dzz_shift_z;
    dt_Gamma_z += dzz_shift_z * g_up_zz;
    const Real dz_K_hat = gradient(11, 2);
    const Real dz_Theta = gradient(18, 2);
    Gamma_drive_z += -(Real(2) * dz_K_hat + dz_Theta) * v90;
    dt_Gamma_x += Gamma_drive_z * g_up_xz;
    dt_Gamma_y += Gamma_drive_z * g_up_yz;
    dt_Gamma_z += Gamma_drive_z * g_up_zz;
    const Real Gamma_x = q[19];
    dt_Gamma_x += -(Gamma_x - C_contracted_x) * v89;
    Real dt_shift_x = Gamma_x * mu;
    const Real v91 = Real(3) * lapse;
    pull_y += v91 * dW_over_W_y;
    dt_Gamma_y += -Real(2) * At_up_yy * pull_y;
    dt_Gamma_z += -v87 * pull_y;
    pull_z += v91 * dW_over_W_z;
    dt_Gamma_y += -v87 * pull_z;
    dt_Gamma_z += -Real(2) * At_up_zz * pull_z;
    pull_x += v91 * dW_over_W_x;
    const Real v92 = Real(2) * pull_x;
    dt_Gamma_x += -v92 * At_up_xx;
    dt_Gamma_y += -v92 * At_up_xy;
    const Real v93 = Real(2) * At_up_xy;
    dt_Gamma_x += -v93 * pull_y;
    dt_Gamma_z += -v92 * At_up_xz;
    const Real v94 = Real(2) * At_up_xz;
    dt_Gamma_x += -v94 * pull_z;
    const Real v95 = Real(2) * lapse;
    const Real dt_lapse = -K_hat * v95;
    dt_g_xx += -At_xx * v95;
    dt_g_yy += -At_yy * v95;
    dt_g_zz += -At_zz * v95;
    const Real dt_g_xy = g_xx * dy_shift_x + g_xy * dx_shift_x + g_xy * dy_shift_y +
        g_xz * dy_shift_z + g_yy * dx_shift_y + g_yz * dx_shift_z - At_xy * v95 - g_xy * v74;
    const Real dt_g_yz = g_xy * dz_shift_x + g_xz * dy_shift_x + g_yy * dz_shift_y +
        g_yz * dy_shift_y + g_yz * dz_shift_z + g_zz * dy_shift_z - At_yz * v95 - g_yz * v74;
    const Real dt_g_xz = g_xx * dz_shift_x + g_xy * dz_shift_y + g_xz * dx_shift_x +
        g_xz * dz_shift_z + g_yz * dx_shift_y + g_zz * dx_shift_z - At_xz * v95 - g_xz * v74;
    dt_Gamma_x += (v93 * C_xxy + v94 * C_xxz + v87 * C_xyz + At_up_xx * C_xxx + At_up_yy * C_xyy +
        At_up_zz * C_xzz) * v95;
    dt_Gamma_y += (v93 * C_yxy + v94 * C_yxz + v87 * C_yyz + At_up_xx * C_yxx + At_up_yy * C_yyy +
        At_up_zz * C_yzz) * v95;
    dt_Gamma_z += (v93 * C_zxy + v94 * C_zxz + v87 * C_zyz + At_up_xx * C_zxx + At_up_yy * C_zyy +
        At_up_zz * C_zzz) * v95;
    const Real v96 = Real(2) * g_yz;
    dt_g_yy += v96 * dy_shift_z;
    dt_g_zz += v96 * dz_shift_y;
    const Real v97 = Real(2) * g_xz;
    dt_g_xx += v97 * dx_shift_z;
    dt_g_zz += v97 * dz_shift_x;
    const Real v98 = Real(2) * g_xy;
    dt_g_xx += v98 * dx_shift_y;
    dt_g_yy += v98 * dy_shift_x;
    const Real dxz_shift_y = gradient(2, 0, 2);
    dt_Gamma_y += v42 * dxz_shift_y;
    const Real dxx_shift_y = gradient(2, 0, 0);
    dt_Gamma_y += dxx_shift_y * g_up_xx;
    const Real dzz_shift_y = gradient(2, 2, 2);
    dt_Gamma_y += dzz_shift_y * g_up_zz;
    const Real Gamma_y = q[20];
    dt_Gamma_y += -(Gamma_y - C_contracted_y) * v89;
    Real dt_shift_y = Gamma_y * mu;
    const Real dxy_shift_z = gradient(3, 0, 1);
    dt_Gamma_z += v14 * dxy_shift_z;
    const Real dxx_shift_z = gradient(3, 0, 0);
    dt_Gamma_z += dxx_shift_z * g_up_xx;
    const Real dyy_shift_z = gradient(3, 1, 1);
    dt_Gamma_z += dyy_shift_z * g_up_yy;
    const Real Gamma_z = q[21];
    dt_Gamma_z += -(Gamma_z - C_contracted_z) * v89;
    Real dt_shift_z = Gamma_z * mu;
    const Real eta = q[22];
    const Real shift_x = q[1];
    dt_shift_x += -shift_x * eta;
    const Real shift_y = q[2];
    dt_shift_y += -shift_y * eta;
    const Real shift_z = q[3];
    dt_shift_z += -shift_z * eta;
    return {dt_lapse, dt_shift_x, dt_shift_y, dt_shift_z, dt_W, dt_g_xx, dt_g_yy, dt_g_zz, dt_g_xy,
        dt_g_yz, dt_g_xz, dt_K_hat, dt_At_xx, dt_At_yy, dt_At_zz, dt_At_xy, dt_At_yz, dt_At_xz,
        dt_Theta, dt_Gamma_x, dt_Gamma_y, dt_Gamma_z};
  }

  State advection_x(const State& q) const {
    const Real shift_x = q[1];
    const Real v1 = -shift_x;
    return {v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1};
  }

  State advection_y(const State& q) const {
    const Real shift_y = q[2];
    const Real v1 = -shift_y;
    return {v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1};
  }

  State advection_z(const State& q) const {
    const Real shift_z = q[3];
    const Real v1 = -shift_z;
    return {v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1, v1};
  }

  State advection(const State& q, int axis) const {
    if (axis == 0) return advection_x(q);
    if (axis == 1) return advection_y(q);
    return advection_z(q);
  }

  State project(const State& q) const {
    const Real lapse = q[0];
    const Real shift_x = q[1];
    const Real shift_y = q[2];
    const Real shift_z = q[3];
    const Real W = q[4];
    const Real g_xx = q[5];
    const Real g_yy = q[6];
    const Real g_zz = q[7];
    const Real g_xy = q[8];
    const Real g_yz = q[9];
    const Real g_xz = q[10];
    const Real K_hat = q[11];
    const Real At_xx = q[12];
    const Real At_yy = q[13];
    const Real At_zz = q[14];
    const Real At_xy = q[15];
    const Real At_yz = q[16];
    const Real At_xz = q[17];
    const Real Theta = q[18];
    const Real Gamma_x = q[19];
    const Real Gamma_y = q[20];
    const Real Gamma_z = q[21];
    const Real eta = q[22];
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    const Real det_g = g_xx * cofactor_g_xx + g_xy * cofactor_g_xy + g_xz * cofactor_g_xz;
    const Real excess = det_g - Real(1);
    const Real scale = Real(1) - (Real(0.3333333333333333) -
        Real(0.2222222222222222) * excess) * excess;
    const Real inverse_det_g = 1 / det_g;
    const Real g_up_xx = inverse_det_g * cofactor_g_xx;
    const Real g_up_xy = inverse_det_g * cofactor_g_xy;
    const Real g_up_xz = inverse_det_g * cofactor_g_xz;
    const Real cofactor_g_yy = g_xx * g_zz - g_xz * g_xz;
    const Real g_up_yy = inverse_det_g * cofactor_g_yy;
    const Real cofactor_g_yz = g_xy * g_xz - g_xx * g_yz;
    const Real g_up_yz = inverse_det_g * cofactor_g_yz;
    const Real cofactor_g_zz = g_xx * g_yy - g_xy * g_xy;
    const Real g_up_zz = inverse_det_g * cofactor_g_zz;
    const Real trace_At = At_xx * g_up_xx + At_yy * g_up_yy + At_zz * g_up_zz +
        Real(2) * At_xy * g_up_xy + Real(2) * At_xz * g_up_xz + Real(2) * At_yz * g_up_yz;
    const Real mean_At = Real(0.3333333333333333) * trace_At;
    return {
        hugoniot::max(Real(0), lapse),
        shift_x,
        shift_y,
        shift_z,
        hugoniot::max(Real(0.0001), W),
        g_xx * scale,
        g_yy * scale,
        g_zz * scale,
        g_xy * scale,
        g_yz * scale,
        g_xz * scale,
        K_hat,
        At_xx - g_xx * mean_At,
        At_yy - g_yy * mean_At,
        At_zz - g_zz * mean_At,
        At_xy - g_xy * mean_At,
        At_yz - g_yz * mean_At,
        At_xz - g_xz * mean_At,
        Theta,
        Gamma_x,
        Gamma_y,
        Gamma_z,
        eta,
    };
  }

  State outgoing_speeds(const State& q) const {
    const Real v1 = Real(1.4142135623730951);
    const Real sqrt_mu = sqrt(mu);
    const Real v2 = Real(0.6666666666666666) * Real(1.7320508075688772) * sqrt_mu;
    return {
        v1,
        v2,
        v2,
        v2,
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        v1,
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        v2,
        v2,
        v2,
    };
  }

  Real max_speed_x(const State& q) const {
    const Real lapse = q[0];
    const Real shift_x = q[1];
    const Real W = q[4];
    const Real g_xx = q[5];
    const Real g_yy = q[6];
    const Real g_zz = q[7];
    const Real g_xy = q[8];
    const Real g_yz = q[9];
    const Real g_xz = q[10];
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    const Real det_g = g_xx * cofactor_g_xx + g_xy * cofactor_g_xy + g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real g_up_xx = inverse_det_g * cofactor_g_xx;
    const Real fastest_squared = hugoniot::max(Real(1.3333333333333333) * mu,
        lapse * W * W * hugoniot::max(Real(2), lapse));
    const Real sqrt_ = sqrt(fastest_squared * g_up_xx);
    return fabs(fabs(shift_x) + sqrt_);
  }

  Real max_speed_y(const State& q) const {
    const Real lapse = q[0];
    const Real shift_y = q[2];
    const Real W = q[4];
    const Real g_xx = q[5];
    const Real g_yy = q[6];
    const Real g_zz = q[7];
    const Real g_xy = q[8];
    const Real g_yz = q[9];
    const Real g_xz = q[10];
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    const Real det_g = g_xx * cofactor_g_xx + g_xy * cofactor_g_xy + g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real cofactor_g_yy = g_xx * g_zz - g_xz * g_xz;
    const Real g_up_yy = inverse_det_g * cofactor_g_yy;
    const Real fastest_squared = hugoniot::max(Real(1.3333333333333333) * mu,
        lapse * W * W * hugoniot::max(Real(2), lapse));
    const Real sqrt_ = sqrt(fastest_squared * g_up_yy);
    return fabs(fabs(shift_y) + sqrt_);
  }

  Real max_speed_z(const State& q) const {
    const Real lapse = q[0];
    const Real shift_z = q[3];
    const Real W = q[4];
    const Real g_xx = q[5];
    const Real g_yy = q[6];
    const Real g_zz = q[7];
    const Real g_xy = q[8];
    const Real g_yz = q[9];
    const Real g_xz = q[10];
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    const Real det_g = g_xx * cofactor_g_xx + g_xy * cofactor_g_xy + g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real cofactor_g_zz = g_xx * g_yy - g_xy * g_xy;
    const Real g_up_zz = inverse_det_g * cofactor_g_zz;
    const Real fastest_squared = hugoniot::max(Real(1.3333333333333333) * mu,
        lapse * W * W * hugoniot::max(Real(2), lapse));
    const Real sqrt_ = sqrt(fastest_squared * g_up_zz);
    return fabs(fabs(shift_z) + sqrt_);
  }

  Real max_speed(const State& q, int axis) const {
    if (axis == 0) return max_speed_x(q);
    if (axis == 1) return max_speed_y(q);
    return max_speed_z(q);
  }

  Real max_source_rate(const State& q) const {
    const Real eta = q[22];
    return hugoniot::max(eta, kappa_1 * (Real(2) + fabs(kappa_2)));
  }

  hugoniot::Vector<Real, 6> diagnose(const State& q, const auto& gradient,
      const hugoniot::Vector<Real, Dim>& position) const {
    const Real x = position[0];
    const Real z = position[2];
    const Real along_theta_x = x * z;
    Real across_theta_x = along_theta_x;
    const Real y = position[1];
    Real v1 = Real(1e-30);
    const Real g_yy = q[6];
    const Real g_xy = q[8];
    const Real v2 = g_xy * y;
    Real square_phi = x * (g_yy * x - v2);
    Real lowered_r_x = v2;
    const Real g_xx = q[5];
    square_phi += -y * (g_xy * x - g_xx * y);
    v1 += square_phi;
    lowered_r_x += g_xx * x;
    const Real sqrt_ = sqrt(v1);
    const Real inverse = 1 / v1;
    const Real v3 = inverse * sqrt_;
    const Real e_phi_x = -y * v3;
    const Real e_phi_y = x * v3;
    Real lowered_theta_x = g_xx * along_theta_x;
    const Real along_theta_y = y * z;
    lowered_theta_x += g_xy * along_theta_y;
    const Real g_xz = q[10];
    const Real along_theta_z = -x * x - y * y;
    lowered_theta_x += g_xz * along_theta_z;
    Real share = e_phi_x * lowered_theta_x;
    Real lowered_theta_y = g_xy * along_theta_x + g_yy * along_theta_y;
    Real lowered_theta_z = g_xz * along_theta_x;
    const Real g_yz = q[9];
    lowered_theta_y += g_yz * along_theta_z;
    share += e_phi_y * lowered_theta_y;
    across_theta_x += -e_phi_x * share;
    Real across_theta_y = along_theta_y - e_phi_y * share;
    lowered_theta_z += g_yz * along_theta_y;
    Real across_r_x = x;
    Real lowered_r_y = g_xy * x + g_yy * y;
    Real across_r_y = y;
    const Real v4 = g_xz * z;
    lowered_r_x += v4;
    Real share_2 = e_phi_x * lowered_r_x;
    const Real v5 = g_yz * z;
    lowered_r_y += v5;
    share_2 += e_phi_y * lowered_r_y;
    across_r_x += -e_phi_x * share_2;
    across_r_y += -e_phi_y * share_2;
    Real square_r = (g_xx * across_r_x + g_xy * across_r_y + v4) * across_r_x + (g_xy * across_r_x +
        g_yy * across_r_y + v5) * across_r_y;
    Real v6 = Real(1e-30);
    const Real g_zz = q[7];
    square_r += z * (g_xz * across_r_x + g_yz * across_r_y + g_zz * z);
    v6 += square_r;
    lowered_theta_z += g_zz * along_theta_z;
    Real across_theta_z = along_theta_z;
    const Real sqrt__2 = sqrt(v6);
    const Real inverse_2 = 1 / v6;
    const Real v7 = inverse_2 * sqrt__2;
    const Real e_r_x = v7 * across_r_x;
    Real share_3 = e_r_x * lowered_theta_x;
    const Real e_r_y = v7 * across_r_y;
    share_3 += e_r_y * lowered_theta_y;
    const Real e_r_z = z * v7;
    share_3 += e_r_z * lowered_theta_z;
    across_theta_x += -e_r_x * share_3;
    across_theta_y += -e_r_y * share_3;
    across_theta_z += -e_r_z * share_3;
    Real v8 = Real(1e-30);
    const Real square_theta = (g_xx * across_theta_x + g_xy * across_theta_y +
        g_xz * across_theta_z) * across_theta_x + (g_xy * across_theta_x + g_yy * across_theta_y +
        g_yz * across_theta_z) * across_theta_y + (g_xz * across_theta_x + g_yz * across_theta_y +
        g_zz * across_theta_z) * across_theta_z;
    v8 += square_theta;
    const Real sqrt__3 = sqrt(v8);
    const Real inverse_3 = 1 / v8;
    const Real v9 = inverse_3 * sqrt__3;
    const Real e_theta_x = v9 * across_theta_x;
    const Real e_theta_y = v9 * across_theta_y;
    const Real e_theta_z = v9 * across_theta_z;
    const Real W = q[4];
    const Real dxy_W = gradient(4, 0, 1);
    Real DDW_xy = dxy_W;
    const Real dx_W = gradient(4, 0);
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    Real det_g = g_xx * cofactor_g_xx;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    det_g += g_xy * cofactor_g_xy;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    det_g += g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real g_up_xx = inverse_det_g * cofactor_g_xx;
    const Real g_up_xy = inverse_det_g * cofactor_g_xy;
    const Real g_up_xz = inverse_det_g * cofactor_g_xz;
    const Real dy_g_xx = gradient(5, 1);
    const Real v10 = Real(0.5) * dy_g_xx;
    const Real C_low_xxy = v10;
    Real C_low_yxx = -v10;
    const Real v11 = C_low_xxy * g_up_xx;
    Real C_xxy = v11;
    Real C_mixed_xyx = v11;
    const Real dx_g_yy = gradient(6, 0);
    const Real v12 = Real(0.5) * dx_g_yy;
    const Real C_low_yxy = v12;
    Real C_low_xyy = -v12;
    const Real v13 = C_low_yxy * g_up_xy;
    C_xxy += v13;
    const Real dz_g_xy = gradient(8, 2);
    const Real v14 = Real(0.5) * dz_g_xy;
    Real C_low_zxy = -v14;
    const Real dx_g_yz = gradient(9, 0);
    const Real v15 = Real(0.5) * dx_g_yz;
    C_low_zxy += v15;
    const Real dy_g_xz = gradient(10, 1);
    const Real v16 = Real(0.5) * dy_g_xz;
    C_low_zxy += v16;
    const Real v17 = C_low_zxy * g_up_xz;
    C_xxy += v17;
    DDW_xy += -dx_W * C_xxy;
    Real C_mixed_zyz = v17;
    const Real dy_W = gradient(4, 1);
    const Real v18 = C_low_xxy * g_up_xy;
    Real C_yxy = v18;
    const Real cofactor_g_yy = g_xx * g_zz - g_xz * g_xz;
    const Real g_up_yy = inverse_det_g * cofactor_g_yy;
    const Real v19 = C_low_yxy * g_up_yy;
    C_yxy += v19;
    Real C_mixed_yxy = v19;
    const Real cofactor_g_yz = g_xy * g_xz - g_xx * g_yz;
    const Real g_up_yz = inverse_det_g * cofactor_g_yz;
    const Real v20 = C_low_zxy * g_up_yz;
    C_yxy += v20;
    DDW_xy += -dy_W * C_yxy;
    Real C_mixed_zxz = v20;
    const Real dz_W = gradient(4, 2);
    const Real cofactor_g_zz = g_xx * g_yy - g_xy * g_xy;
    const Real g_up_zz = inverse_det_g * cofactor_g_zz;
    Real C_zxy = C_low_zxy * g_up_zz;
    const Real v21 = C_low_xxy * g_up_xz;
    C_zxy += v21;
    Real C_mixed_xyz = v21;
    const Real v22 = C_low_yxy * g_up_yz;
    C_zxy += v22;
    DDW_xy += -dz_W * C_zxy;
    Real C_mixed_yxz = v22;
    const Real v23 = Real(2) * g_up_xy;
    Real DDW_ = v23 * DDW_xy;
    Real R_xy = W * DDW_xy;
    const Real dx_g_xx = gradient(5, 0);
    const Real C_low_xxx = Real(0.5) * dx_g_xx;
    const Real v24 = C_low_xxx * g_up_xx;
    Real C_xxx = v24;
    Real C_mixed_xxx = v24 + v18;
    Real C_mixed_xyy = v18;
    const Real dx_g_xy = gradient(8, 0);
    C_low_yxx += dx_g_xy;
    C_mixed_yxz += C_low_yxx * g_up_xz;
    const Real v25 = C_low_yxx * g_up_xy;
    C_xxx += v25;
    C_mixed_yxy += v25;
    const Real dz_g_xx = gradient(5, 2);
    const Real v26 = Real(0.5) * dz_g_xx;
    Real C_low_zxx = -v26;
    const Real C_low_xxz = v26;
    const Real dx_g_xz = gradient(10, 0);
    C_low_zxx += dx_g_xz;
    const Real v27 = C_low_zxx * g_up_xz;
    C_xxx += v27;
    C_mixed_zxz += v27;
    Real DDW_xx = -dx_W * C_xxx;
    Real C_yxx = C_low_yxx * g_up_yy + C_low_zxx * g_up_yz;
    const Real v28 = C_low_xxx * g_up_xy;
    C_yxx += v28;
    DDW_xx += -dy_W * C_yxx;
    const Real C_mixed_xxy = C_low_xxy * g_up_yy + C_low_xxz * g_up_yz + v28;
    Real C_zxx = C_low_yxx * g_up_yz + C_low_zxx * g_up_zz;
    const Real v29 = C_low_xxx * g_up_xz;
    C_zxx += v29;
    DDW_xx += -dz_W * C_zxx;
    const Real C_mixed_xxz = C_low_xxy * g_up_yz + C_low_xxz * g_up_zz + v29;
    const Real dxx_W = gradient(4, 0, 0);
    DDW_xx += dxx_W;
    DDW_ += DDW_xx * g_up_xx;
    Real R_xx = W * DDW_xx;
    const Real dy_g_xy = gradient(8, 1);
    C_low_xyy += dy_g_xy;
    C_mixed_xyy += C_low_xyy * g_up_yy;
    C_mixed_xyz += C_low_xyy * g_up_yz;
    Real C_xyy = C_low_xyy * g_up_xx;
    const Real dz_g_yy = gradient(6, 2);
    const Real v30 = Real(0.5) * dz_g_yy;
    Real C_low_zyy = -v30;
    const Real C_low_yyz = v30;
    const Real dy_g_yz = gradient(9, 1);
    C_low_zyy += dy_g_yz;
    C_xyy += C_low_zyy * g_up_xz;
    const Real dy_g_yy = gradient(6, 1);
    const Real C_low_yyy = Real(0.5) * dy_g_yy;
    const Real v31 = C_low_yyy * g_up_xy;
    C_xyy += v31;
    const Real C_mixed_yyx = C_low_yxy * g_up_xx + C_low_yyz * g_up_xz + v31;
    Real DDW_yy = -dx_W * C_xyy;
    const Real v32 = C_low_xyy * g_up_xy;
    C_mixed_xyx += v32;
    Real C_yyy = v32;
    const Real v33 = C_low_yyy * g_up_yy;
    C_yyy += v33;
    Real C_mixed_yyy = v13 + v33;
    Real C_mixed_yxx = C_low_yxx * g_up_xx + v13;
    const Real v34 = C_low_zyy * g_up_yz;
    C_yyy += v34;
    DDW_yy += -dy_W * C_yyy;
    C_mixed_zyz += v34;
    Real C_zyy = C_low_xyy * g_up_xz + C_low_zyy * g_up_zz;
    const Real v35 = C_low_yyy * g_up_yz;
    C_zyy += v35;
    DDW_yy += -dz_W * C_zyy;
    const Real C_mixed_yyz = C_low_yxy * g_up_xz + C_low_yyz * g_up_zz + v35;
    const Real dyy_W = gradient(4, 1, 1);
    DDW_yy += dyy_W;
    DDW_ += DDW_yy * g_up_yy;
    Real R_yy = W * DDW_yy;
    const Real dx_g_zz = gradient(7, 0);
    const Real v36 = Real(0.5) * dx_g_zz;
    Real C_low_xzz = -v36;
    const Real C_low_zxz = v36;
    const Real dz_g_xz = gradient(10, 2);
    C_low_xzz += dz_g_xz;
    Real C_xzz = C_low_xzz * g_up_xx;
    const Real dy_g_zz = gradient(7, 1);
    const Real v37 = Real(0.5) * dy_g_zz;
    Real C_low_yzz = -v37;
    const Real C_low_zyz = v37;
    const Real dz_g_yz = gradient(9, 2);
    C_low_yzz += dz_g_yz;
    C_xzz += C_low_yzz * g_up_xy;
    const Real dz_g_zz = gradient(7, 2);
    const Real C_low_zzz = Real(0.5) * dz_g_zz;
    const Real v38 = C_low_zzz * g_up_xz;
    C_xzz += v38;
    const Real C_mixed_zzx = C_low_zxz * g_up_xx + C_low_zyz * g_up_xy + v38;
    Real DDW_zz = -dx_W * C_xzz;
    Real C_yzz = C_low_xzz * g_up_xy + C_low_yzz * g_up_yy;
    const Real v39 = C_low_zzz * g_up_yz;
    C_yzz += v39;
    DDW_zz += -dy_W * C_yzz;
    const Real C_mixed_zzy = C_low_zxz * g_up_xy + C_low_zyz * g_up_yy + v39;
    const Real v40 = C_low_xzz * g_up_xz;
    Real C_zzz = v40;
    Real C_mixed_xzx = v40;
    const Real v41 = C_low_yzz * g_up_yz;
    C_zzz += v41;
    Real C_mixed_yzy = v41;
    const Real v42 = C_low_zzz * g_up_zz;
    C_zzz += v42;
    DDW_zz += -dz_W * C_zzz;
    Real C_mixed_zzz = v42;
    const Real dzz_W = gradient(4, 2, 2);
    DDW_zz += dzz_W;
    DDW_ += DDW_zz * g_up_zz;
    Real R_zz = W * DDW_zz;
    const Real v43 = C_low_xxz * g_up_xx;
    C_mixed_xzx += v43;
    Real C_xxz = v43;
    const Real C_low_yxz = v15 + v14 - v16;
    C_mixed_yxz += C_low_yxz * g_up_zz;
    const Real C_low_xyz = v16 + v14 - v15;
    C_mixed_xyz += C_low_xyz * g_up_zz;
    const Real v44 = C_low_yxz * g_up_xy;
    C_xxz += v44;
    C_mixed_yzy += v44;
    const Real v45 = C_low_zxz * g_up_xz;
    C_xxz += v45;
    C_mixed_zzz += v45;
    Real C_mixed_zxx = C_low_zxx * g_up_xx + v45;
    Real DDW_xz = -dx_W * C_xxz;
    Real C_yxz = C_low_yxz * g_up_yy;
    const Real v46 = C_low_xxz * g_up_xy;
    C_yxz += v46;
    const Real C_mixed_xzy = C_low_xyz * g_up_yy + C_low_xzz * g_up_yz + v46;
    const Real v47 = C_low_zxz * g_up_yz;
    C_yxz += v47;
    DDW_xz += -dy_W * C_yxz;
    const Real C_mixed_zxy = C_low_zxx * g_up_xy + C_low_zxy * g_up_yy + v47;
    const Real v48 = C_low_xxz * g_up_xz;
    C_mixed_xxx += v48;
    Real C_zxz = v48;
    Real C_mixed_xzz = C_low_xzz * g_up_zz + v48;
    const Real v49 = C_low_yxz * g_up_yz;
    C_zxz += v49;
    C_mixed_yxy += v49;
    const Real v50 = C_low_zxz * g_up_zz;
    C_zxz += v50;
    DDW_xz += -dz_W * C_zxz;
    C_mixed_zxz += v50;
    const Real dxz_W = gradient(4, 0, 2);
    DDW_xz += dxz_W;
    const Real v51 = Real(2) * g_up_xz;
    DDW_ += v51 * DDW_xz;
    Real R_xz = W * DDW_xz;
    Real C_xyz = C_low_xyz * g_up_xx;
    const Real v52 = C_low_yyz * g_up_xy;
    C_xyz += v52;
    const Real C_mixed_yzx = C_low_yxz * g_up_xx + C_low_yzz * g_up_xz + v52;
    const Real v53 = C_low_zyz * g_up_xz;
    C_xyz += v53;
    const Real C_mixed_zyx = C_low_zxy * g_up_xx + C_low_zyy * g_up_xy + v53;
    Real DDW_yz = -dx_W * C_xyz;
    const Real v54 = C_low_xyz * g_up_xy;
    C_mixed_xzx += v54;
    Real C_yyz = v54;
    const Real v55 = C_low_yyz * g_up_yy;
    C_yyz += v55;
    C_mixed_yzy += v55;
    const Real v56 = C_low_zyz * g_up_yz;
    C_yyz += v56;
    DDW_yz += -dy_W * C_yyz;
    C_mixed_zzz += v56;
    Real C_mixed_zyy = C_low_zyy * g_up_yy + v56;
    const Real v57 = C_low_xyz * g_up_xz;
    C_mixed_xyx += v57;
    Real C_zyz = v57;
    const Real v58 = C_low_yyz * g_up_yz;
    C_zyz += v58;
    C_mixed_yyy += v58;
    Real C_mixed_yzz = C_low_yzz * g_up_zz + v58;
    const Real v59 = C_low_zyz * g_up_zz;
    C_zyz += v59;
    DDW_yz += -dz_W * C_zyz;
    C_mixed_zyz += v59;
    const Real dyz_W = gradient(4, 1, 2);
    DDW_yz += dyz_W;
    const Real v60 = Real(2) * g_up_yz;
    DDW_ += v60 * DDW_yz;
    Real R_W_ = W * DDW_;
    Real R_yz = W * DDW_yz;
    const Real dW_up_x = dx_W * g_up_xx + dy_W * g_up_xy + dz_W * g_up_xz;
    const Real v61 = Real(2) * dx_W;
    R_W_ += -v61 * dW_up_x;
    const Real dW_up_y = dx_W * g_up_xy + dy_W * g_up_yy + dz_W * g_up_yz;
    const Real v62 = Real(2) * dy_W;
    R_W_ += -v62 * dW_up_y;
    const Real dW_up_z = dx_W * g_up_xz + dy_W * g_up_yz + dz_W * g_up_zz;
    const Real v63 = Real(2) * dz_W;
    R_W_ += -v63 * dW_up_z;
    R_xx += g_xx * R_W_;
    R_yy += g_yy * R_W_;
    R_zz += g_zz * R_W_;
    R_xy += g_xy * R_W_;
    R_xz += g_xz * R_W_;
    R_yz += g_yz * R_W_;
    Real R_half_xx = C_mixed_xyx * C_yxx + C_mixed_xyz * C_yxz + C_mixed_xzx * C_zxx +
        C_mixed_xzy * C_zxy;
    const Real C_contracted_x = v23 * C_xxy + v51 * C_xxz + v60 * C_xyz + C_xxx * g_up_xx +
        C_xyy * g_up_yy + C_xzz * g_up_zz;
    const Real v64 = Real(0.5) * C_contracted_x;
    R_half_xx += v64 * C_low_xxx;
    const Real C_contracted_y = v23 * C_yxy + v51 * C_yxz + v60 * C_yyz + C_yxx * g_up_xx +
        C_yyy * g_up_yy + C_yzz * g_up_zz;
    const Real v65 = Real(0.5) * C_contracted_y;
    R_half_xx += v65 * C_low_xxy;
    const Real C_contracted_z = v23 * C_zxy + v51 * C_zxz + v60 * C_zyz + C_zxx * g_up_xx +
        C_zyy * g_up_yy + C_zzz * g_up_zz;
    const Real v66 = Real(0.5) * C_contracted_z;
    R_half_xx += v66 * C_low_xxz;
    const Real v67 = C_low_xyz * g_up_yz;
    C_mixed_xyy += v67;
    R_half_xx += C_mixed_xyy * C_yxy;
    C_mixed_xzz += v67;
    R_half_xx += C_mixed_xzz * C_zxz;
    const Real v68 = C_mixed_xxx * C_xxx + C_mixed_xxy * C_xxy + C_mixed_xxz * C_xxz;
    R_half_xx += v68;
    const Real dx_Gamma_x = gradient(19, 0);
    const Real v69 = Real(0.5) * g_xx;
    R_half_xx += v69 * dx_Gamma_x;
    const Real dx_Gamma_y = gradient(20, 0);
    const Real v70 = Real(0.5) * g_xy;
    R_half_xx += v70 * dx_Gamma_y;
    const Real dx_Gamma_z = gradient(21, 0);
    const Real v71 = Real(0.5) * g_xz;
    R_half_xx += v71 * dx_Gamma_z;
    const Real dxy_g_xx = gradient(5, 0, 1);
    Real laplace_g_xx = v23 * dxy_g_xx;
    const Real dxz_g_xx = gradient(5, 0, 2);
    laplace_g_xx += v51 * dxz_g_xx;
    const Real dyz_g_xx = gradient(5, 1, 2);
    laplace_g_xx += v60 * dyz_g_xx;
    const Real dxx_g_xx = gradient(5, 0, 0);
    laplace_g_xx += dxx_g_xx * g_up_xx;
    const Real dyy_g_xx = gradient(5, 1, 1);
    laplace_g_xx += dyy_g_xx * g_up_yy;
    const Real dzz_g_xx = gradient(5, 2, 2);
    laplace_g_xx += dzz_g_xx * g_up_zz;
    const Real v72 = C_low_yxz * g_up_xz;
    C_mixed_yxx += v72;
    C_mixed_yzz += v72;
    const Real v73 = C_low_zxy * g_up_xy;
    C_mixed_zxx += v73;
    C_mixed_zyy += v73;
    const Real W2 = W * W;
    R_xx += (Real(2) * R_half_xx + C_mixed_yxx * C_yxx + C_mixed_yxy * C_yxy + C_mixed_yxz * C_yxz +
        C_mixed_zxx * C_zxx + C_mixed_zxy * C_zxy + C_mixed_zxz * C_zxz + v68 -
        Real(0.5) * laplace_g_xx) * W2;
    Real outgoing_xx = -R_xx;
    Real R = R_xx * g_up_xx;
    const Real K_hat = q[11];
    Real K = K_hat;
    const Real Theta = q[18];
    K += Real(2) * Theta;
    const Real v74 = Real(0.3333333333333333) * K;
    Real dx_k_xz = v74 * dx_g_xz;
    Real dz_k_xx = v74 * dz_g_xx;
    Real dy_k_xz = v74 * dy_g_xz;
    Real dz_k_xy = v74 * dz_g_xy;
    Real dx_k_yz = v74 * dx_g_yz;
    Real dy_k_yz = v74 * dy_g_yz;
    Real dz_k_yy = v74 * dz_g_yy;
    Real dx_k_zz = v74 * dx_g_zz;
    Real dz_k_xz = v74 * dz_g_xz;
    Real dy_k_zz = v74 * dy_g_zz;
    Real dz_k_yz = v74 * dz_g_yz;
    Real dx_k_xy = v74 * dx_g_xy;
    Real dy_k_xx = v74 * dy_g_xx;
    Real dx_k_yy = v74 * dx_g_yy;
    Real dy_k_xy = v74 * dy_g_xy;
    const Real dy_At_xx = gradient(12, 1);
    dy_k_xx += dy_At_xx;
    Real momentum_x = dy_At_xx * g_up_xy;
    const Real dy_Theta = gradient(18, 1);
    Real dy_K = Real(2) * dy_Theta;
    const Real dy_K_hat = gradient(11, 1);
    dy_K += dy_K_hat;
    const Real v75 = Real(0.3333333333333333) * g_xx;
    dy_k_xx += v75 * dy_K;
    Real dk_yxx = W * dy_k_xx;
    Real k_xx = g_xx * v74;
    const Real At_xx = q[12];
    momentum_x += -At_xx * C_contracted_x;
    k_xx += At_xx;
    dk_yxx += -v62 * k_xx;
    Real v76 = -dk_yxx;
    outgoing_xx += -K * k_xx;
    const Real dx_At_xy = gradient(15, 0);
    momentum_x += dx_At_xy * g_up_xy;
    dx_k_xy += dx_At_xy;
    Real momentum_y = dx_At_xy * g_up_xx - Real(0.6666666666666666) * dy_K;
    const Real dx_Theta = gradient(18, 0);
    Real dx_K = Real(2) * dx_Theta;
    const Real dx_K_hat = gradient(11, 0);
    dx_K += dx_K_hat;
    momentum_x += -Real(0.6666666666666666) * dx_K;
    const Real v77 = Real(0.3333333333333333) * g_xy;
    dx_k_xy += v77 * dx_K;
    Real dk_xxy = W * dx_k_xy;
    const Real v78 = Real(0.3333333333333333) * dx_K;
    dx_k_xz += g_xz * v78;
    dx_k_yz += g_yz * v78;
    dx_k_zz += g_zz * v78;
    dx_k_yy += g_yy * v78;
    dy_k_xy += v77 * dy_K;
    Real k_xy = v77 * K;
    const Real At_xy = q[15];
    momentum_x += -At_xy * C_contracted_y;
    momentum_y += -At_xy * C_contracted_x;
    k_xy += At_xy;
    dk_xxy += -v61 * k_xy;
    v76 += dk_xxy;
    outgoing_xx += -v76 * e_r_y;
    Real outgoing_yx = v76 * e_r_x;
    Real k_mixed_xx = g_up_xx * k_xx;
    const Real v79 = g_up_xy * k_xy;
    k_mixed_xx += v79;
    Real k_mixed_yy = v79;
    Real k_xz = g_xz * v74;
    const Real At_xz = q[17];
    momentum_x += -At_xz * C_contracted_z;
    Real momentum_z = -At_xz * C_contracted_x;
    k_xz += At_xz;
    const Real v80 = g_up_xz * k_xz;
    k_mixed_xx += v80;
    outgoing_xx += k_mixed_xx * k_xx;
    outgoing_yx += k_mixed_xx * k_xy;
    Real outgoing_zx = k_mixed_xx * k_xz;
    Real k_mixed_zz = v80;
    Real k_mixed_yx = g_up_xx * k_xy;
    Real k_yy = g_yy * v74;
    const Real At_yy = q[13];
    momentum_y += -At_yy * C_contracted_y;
    k_yy += At_yy;
    k_mixed_yx += g_up_xy * k_yy;
    k_mixed_yy += g_up_yy * k_yy;
    Real k_yz = g_yz * v74;
    Real k_zz = g_zz * v74;
    const Real At_yz = q[16];
    momentum_y += -At_yz * C_contracted_z;
    momentum_z += -At_yz * C_contracted_y;
    k_yz += At_yz;
    k_mixed_yx += g_up_xz * k_yz;
    outgoing_zx += k_mixed_yx * k_yz;
    outgoing_xx += k_mixed_yx * k_xy;
    outgoing_yx += k_mixed_yx * k_yy;
    Real k_mixed_zx = g_up_xx * k_xz + g_up_xy * k_yz;
    const Real At_zz = q[14];
    momentum_z += -At_zz * C_contracted_z;
    k_zz += At_zz;
    k_mixed_zx += g_up_xz * k_zz;
    outgoing_zx += k_mixed_zx * k_zz;
    k_mixed_zz += g_up_zz * k_zz;
    outgoing_xx += k_mixed_zx * k_xz;
    outgoing_yx += k_mixed_zx * k_yz;
    Real dk_zxx = -v63 * k_xx;
    const Real dz_Theta = gradient(18, 2);
    Real dz_K = Real(2) * dz_Theta;
    const Real dz_K_hat = gradient(11, 2);
    dz_K += dz_K_hat;
    momentum_z += -Real(0.6666666666666666) * dz_K;
    dz_k_xx += v75 * dz_K;
    dz_k_xy += v77 * dz_K;
    const Real dz_At_xx = gradient(12, 2);
    momentum_x += dz_At_xx * g_up_xz;
    dz_k_xx += dz_At_xx;
    dk_zxx += W * dz_k_xx;
    Real v81 = -dk_zxx;
    Real dk_xxz = -v61 * k_xz;
    const Real dx_At_xz = gradient(17, 0);
    momentum_x += dx_At_xz * g_up_xz;
    momentum_z += dx_At_xz * g_up_xx;
    dx_k_xz += dx_At_xz;
    dk_xxz += W * dx_k_xz;
    v81 += dk_xxz;
    outgoing_zx += v81 * e_r_x;
    outgoing_xx += -v81 * e_r_z;
    const Real C_physical_xxx = W * C_xxx + g_xx * dW_up_x - v61;
    Real C_radial_xx = C_physical_xxx * e_r_x;
    Real C_physical_xxy = W * C_xxy + g_xy * dW_up_x;
    const Real v82 = -dy_W;
    C_physical_xxy += v82;
    C_radial_xx += C_physical_xxy * e_r_y;
    const Real C_physical_zyz = W * C_zyz + g_yz * dW_up_z + v82;
    Real C_physical_xxz = W * C_xxz + g_xz * dW_up_x;
    const Real v83 = -dz_W;
    C_physical_xxz += v83;
    C_radial_xx += C_physical_xxz * e_r_z;
    outgoing_zx += -C_radial_xx * k_xz;
    outgoing_xx += -C_radial_xx * k_xx;
    outgoing_yx += -C_radial_xx * k_xy;
    const Real C_physical_yyz = W * C_yyz + g_yz * dW_up_y + v83;
    const Real k_radial_x = e_r_x * k_xx + e_r_y * k_xy + e_r_z * k_xz;
    outgoing_xx += C_physical_xxx * k_radial_x;
    const Real C_physical_yxx = W * C_yxx + g_xx * dW_up_y;
    const Real C_physical_zxx = W * C_zxx + g_xx * dW_up_z;
    Real C_radial_yx = C_physical_yxx * e_r_x;
    Real C_physical_yxy = W * C_yxy + g_xy * dW_up_y;
    const Real C_physical_zxy = W * C_zxy + g_xy * dW_up_z;
    const Real v84 = -dx_W;
    C_physical_yxy += v84;
    C_radial_yx += C_physical_yxy * e_r_y;
    const Real C_physical_zxz = W * C_zxz + g_xz * dW_up_z + v84;
    const Real C_physical_yxz = W * C_yxz + g_xz * dW_up_y;
    C_radial_yx += C_physical_yxz * e_r_z;
    outgoing_zx += -C_radial_yx * k_yz;
    outgoing_xx += -C_radial_yx * k_xy;
    outgoing_yx += -C_radial_yx * k_yy;
    const Real v85 = Real(0.3333333333333333) * g_xz;
    dy_k_xz += v85 * dy_K;
    const Real v86 = Real(0.3333333333333333) * dy_K;
    dy_k_yz += g_yz * v86;
    dy_k_zz += g_zz * v86;
    dz_k_xz += v85 * dz_K;
    const Real v87 = Real(0.3333333333333333) * dz_K;
    dz_k_yy += g_yy * v87;
    dz_k_yz += g_yz * v87;
    const Real k_radial_y = e_r_x * k_xy + e_r_y * k_yy + e_r_z * k_yz;
    outgoing_xx += C_physical_yxx * k_radial_y;
    const Real k_radial_z = e_r_x * k_xz + e_r_y * k_yz + e_r_z * k_zz;
    outgoing_xx += C_physical_zxx * k_radial_z;
    const Real C_radial_zx = C_physical_zxx * e_r_x + C_physical_zxy * e_r_y +
        C_physical_zxz * e_r_z;
    outgoing_zx += -C_radial_zx * k_zz;
    outgoing_xx += -C_radial_zx * k_xz;
    outgoing_yx += -C_radial_zx * k_yz;
    Real v88 = e_theta_x * outgoing_xx;
    Real v89 = e_phi_x * outgoing_xx;
    const Real k_mixed_xy = g_up_xy * k_xx + g_up_yy * k_xy + g_up_yz * k_xz;
    Real outgoing_xy = k_mixed_xy * k_xx;
    const Real v90 = g_up_yz * k_yz;
    k_mixed_yy += v90;
    outgoing_xy += k_mixed_yy * k_xy;
    k_mixed_zz += v90;
    const Real k_mixed_zy = g_up_xy * k_xz + g_up_yy * k_yz + g_up_yz * k_zz;
    outgoing_xy += k_mixed_zy * k_xz;
    Real dk_yxy = -v62 * k_xy;
    const Real dy_At_xy = gradient(15, 1);
    momentum_x += dy_At_xy * g_up_yy;
    momentum_y += dy_At_xy * g_up_xy;
    dy_k_xy += dy_At_xy;
    dk_yxy += W * dy_k_xy;
    Real v91 = -dk_yxy;
    Real dk_xyy = -v61 * k_yy;
    const Real dx_At_yy = gradient(13, 0);
    momentum_y += dx_At_yy * g_up_xy;
    dx_k_yy += dx_At_yy;
    dk_xyy += W * dx_k_yy;
    v91 += dk_xyy;
    outgoing_xy += -v91 * e_r_y;
    Real outgoing_yy = v91 * e_r_x + k_mixed_xy * k_xy + k_mixed_yy * k_yy + k_mixed_zy * k_yz -
        K * k_yy;
    Real outgoing_zy = k_mixed_xy * k_xz + k_mixed_yy * k_yz + k_mixed_zy * k_zz;
    Real dk_zxy = -v63 * k_xy;
    const Real dz_At_xy = gradient(15, 2);
    momentum_x += dz_At_xy * g_up_yz;
    momentum_y += dz_At_xy * g_up_xz;
    dz_k_xy += dz_At_xy;
    dk_zxy += W * dz_k_xy;
    const Real v92 = -dk_zxy;
    Real v93 = v92;
    Real v94 = v92;
    Real dk_xyz = -v61 * k_yz;
    Real dk_xzz = -v61 * k_zz;
    const Real dx_At_yz = gradient(16, 0);
    momentum_y += dx_At_yz * g_up_xz;
    momentum_z += dx_At_yz * g_up_xy;
    dx_k_yz += dx_At_yz;
    dk_xyz += W * dx_k_yz;
    v93 += dk_xyz;
    outgoing_zy += v93 * e_r_x;
    outgoing_xy += -v93 * e_r_z;
    Real v95 = dk_xyz;
    Real C_radial_xy = C_physical_xxy * e_r_x;
    Real v96 = C_physical_xxy * k_radial_x + C_physical_yxy * k_radial_y +
        C_physical_zxy * k_radial_z - K * k_xy;
    Real C_radial_zy = C_physical_zxy * e_r_x + C_physical_zyz * e_r_z;
    Real C_radial_yy = C_physical_yxy * e_r_x + C_physical_yyz * e_r_z;
    const Real C_physical_xyy = W * C_xyy + g_yy * dW_up_x;
    C_radial_xy += C_physical_xyy * e_r_y;
    outgoing_yy += C_physical_xyy * k_radial_x;
    const Real C_physical_xyz = W * C_xyz + g_yz * dW_up_x;
    C_radial_xy += C_physical_xyz * e_r_z;
    outgoing_zy += -C_radial_xy * k_xz;
    outgoing_xy += -C_radial_xy * k_xx;
    outgoing_yy += -C_radial_xy * k_xy;
    const Real v97 = Real(0.5) * g_yz;
    const Real C_physical_xzz = W * C_xzz + g_zz * dW_up_x;
    const Real C_physical_yyy = W * C_yyy + g_yy * dW_up_y - v62;
    C_radial_yy += C_physical_yyy * e_r_y;
    outgoing_zy += -C_radial_yy * k_yz;
    outgoing_xy += -C_radial_yy * k_xy;
    outgoing_yy += C_physical_yyy * k_radial_y - C_radial_yy * k_yy;
    const Real C_physical_yzz = W * C_yzz + g_zz * dW_up_y;
    const Real C_physical_zyy = W * C_zyy + g_yy * dW_up_z;
    C_radial_zy += C_physical_zyy * e_r_y;
    outgoing_zy += -C_radial_zy * k_zz;
    outgoing_xy += -C_radial_zy * k_xz;
    outgoing_yy += C_physical_zyy * k_radial_z - C_radial_zy * k_yz;
    const Real v98 = Real(0.5) * g_yy;
    const Real C_physical_zzz = W * C_zzz + g_zz * dW_up_z - v63;
    const Real v99 = Real(0.5) * g_zz;
    const Real dxy_g_xy = gradient(8, 0, 1);
    Real laplace_g_xy = v23 * dxy_g_xy;
    const Real dxz_g_xy = gradient(8, 0, 2);
    laplace_g_xy += v51 * dxz_g_xy;
    const Real dyz_g_xy = gradient(8, 1, 2);
    laplace_g_xy += v60 * dyz_g_xy;
    const Real dxx_g_xy = gradient(8, 0, 0);
    laplace_g_xy += dxx_g_xy * g_up_xx;
    const Real dyy_g_xy = gradient(8, 1, 1);
    laplace_g_xy += dyy_g_xy * g_up_yy;
    const Real dzz_g_xy = gradient(8, 2, 2);
    laplace_g_xy += dzz_g_xy * g_up_zz;
    Real R_half_xy = v64 * C_low_xxy + v65 * C_low_xyy + v66 * C_low_xyz + C_mixed_yxx * C_xxx +
        C_mixed_yxy * C_xxy + C_mixed_yxz * C_xxz + C_mixed_yzx * C_zxx + C_mixed_yzy * C_zxy +
        C_mixed_yzz * C_zxz;
    const Real dy_Gamma_x = gradient(19, 1);
    R_half_xy += v69 * dy_Gamma_x;
    const Real dy_Gamma_y = gradient(20, 1);
    R_half_xy += v70 * dy_Gamma_y;
    const Real dy_Gamma_z = gradient(21, 1);
    R_half_xy += v71 * dy_Gamma_z;
    const Real v100 = C_mixed_yyx * C_yxx + C_mixed_yyy * C_yxy + C_mixed_yyz * C_yxz;
    R_half_xy += v100;
    const Real R_half_yx = v70 * dx_Gamma_x + v64 * C_low_yxx + v65 * C_low_yxy + v66 * C_low_yxz +
        v98 * dx_Gamma_y + v97 * dx_Gamma_z + C_mixed_xxx * C_xxy + C_mixed_xxy * C_xyy +
        C_mixed_xxz * C_xyz + C_mixed_xyx * C_yxy + C_mixed_xyy * C_yyy + C_mixed_xyz * C_yyz +
        C_mixed_xzx * C_zxy + C_mixed_xzy * C_zyy + C_mixed_xzz * C_zyz;
    R_xy += (C_mixed_xyx * C_xxx + C_mixed_xyy * C_xxy + C_mixed_xyz * C_xxz + C_mixed_zyx * C_zxx +
        C_mixed_zyy * C_zxy + C_mixed_zyz * C_zxz + v100 + R_half_xy + R_half_yx -
        Real(0.5) * laplace_g_xy) * W2;
    R += v23 * R_xy;
    v96 += -R_xy;
    outgoing_xy += v96;
    v88 += e_theta_y * outgoing_xy;
    v89 += e_phi_y * outgoing_xy;
    outgoing_yx += v96;
    const Real v101 = C_mixed_zzx * C_zxx + C_mixed_zzy * C_zxy + C_mixed_zzz * C_zxz;
    const Real R_half_zx = v71 * dx_Gamma_x + v64 * C_low_zxx + v65 * C_low_zxy + v66 * C_low_zxz +
        v97 * dx_Gamma_y + v99 * dx_Gamma_z + C_mixed_xxx * C_xxz + C_mixed_xxy * C_xyz +
        C_mixed_xxz * C_xzz + C_mixed_xyx * C_yxz + C_mixed_xyy * C_yyz + C_mixed_xyz * C_yzz +
        C_mixed_xzx * C_zxz + C_mixed_xzy * C_zyz + C_mixed_xzz * C_zzz;
    Real outgoing_xz = k_mixed_zz * k_xz;
    const Real k_mixed_xz = g_up_xz * k_xx + g_up_yz * k_xy + g_up_zz * k_xz;
    outgoing_xz += k_mixed_xz * k_xx;
    const Real k_mixed_yz = g_up_xz * k_xy + g_up_yz * k_yy + g_up_zz * k_yz;
    outgoing_xz += k_mixed_yz * k_xy;
    Real dk_yxz = -v62 * k_xz;
    const Real dy_At_xz = gradient(17, 1);
    momentum_x += dy_At_xz * g_up_yz;
    momentum_z += dy_At_xz * g_up_xy;
    dy_k_xz += dy_At_xz;
    dk_yxz += W * dy_k_xz;
    v94 += dk_yxz;
    outgoing_zx += v94 * e_r_y;
    outgoing_yx += -v94 * e_r_z;
    v95 += -dk_yxz;
    outgoing_xz += -v95 * e_r_y;
    Real outgoing_yz = v95 * e_r_x + k_mixed_xz * k_xy + k_mixed_yz * k_yy + k_mixed_zz * k_yz;
    Real outgoing_zz = C_physical_xzz * k_radial_x + C_physical_yzz * k_radial_y +
        C_physical_zzz * k_radial_z + k_mixed_xz * k_xz + k_mixed_yz * k_yz + k_mixed_zz * k_zz -
        K * k_zz;
    const Real C_radial_zz = C_physical_zxz * e_r_x + C_physical_zyz * e_r_y +
        C_physical_zzz * e_r_z;
    outgoing_zz += -C_radial_zz * k_zz;
    Real dk_yzz = -v62 * k_zz;
    Real dk_yyz = -v62 * k_yz;
    outgoing_yz += -C_radial_zz * k_yz;
    outgoing_xz += -C_radial_zz * k_xz;
    Real v102 = C_physical_xyz * k_radial_x + C_physical_yyz * k_radial_y +
        C_physical_zyz * k_radial_z - K * k_yz;
    Real v103 = C_physical_xxz * k_radial_x + C_physical_yxz * k_radial_y +
        C_physical_zxz * k_radial_z - K * k_xz;
    Real hamiltonian = Real(0.6666666666666666) * K * K;
    const Real C_radial_xz = C_physical_xxz * e_r_x + C_physical_xyz * e_r_y +
        C_physical_xzz * e_r_z;
    outgoing_zz += -C_radial_xz * k_xz;
    Real dk_zxz = -v63 * k_xz;
    outgoing_xz += -C_radial_xz * k_xx;
    outgoing_yz += -C_radial_xz * k_xy;
    const Real C_radial_yz = C_physical_yxz * e_r_x + C_physical_yyz * e_r_y +
        C_physical_yzz * e_r_z;
    outgoing_zz += -C_radial_yz * k_yz;
    Real dk_zyz = -v63 * k_yz;
    Real dk_zyy = -v63 * k_yy;
    outgoing_yz += -C_radial_yz * k_yy;
    outgoing_xz += -C_radial_yz * k_xy;
    const Real dz_At_xz = gradient(17, 2);
    momentum_x += dz_At_xz * g_up_zz;
    momentum_z += dz_At_xz * g_up_xz;
    dz_k_xz += dz_At_xz;
    dk_zxz += W * dz_k_xz;
    Real v104 = -dk_zxz;
    const Real dx_At_zz = gradient(14, 0);
    momentum_z += dx_At_zz * g_up_xz;
    dx_k_zz += dx_At_zz;
    dk_xzz += W * dx_k_zz;
    v104 += dk_xzz;
    outgoing_zz += v104 * e_r_x;
    outgoing_xz += -v104 * e_r_z;
    const Real dxy_g_xz = gradient(10, 0, 1);
    Real laplace_g_xz = v23 * dxy_g_xz;
    const Real dxz_g_xz = gradient(10, 0, 2);
    laplace_g_xz += v51 * dxz_g_xz;
    const Real dyz_g_xz = gradient(10, 1, 2);
    laplace_g_xz += v60 * dyz_g_xz;
    const Real dxx_g_xz = gradient(10, 0, 0);
    laplace_g_xz += dxx_g_xz * g_up_xx;
    const Real dyy_g_xz = gradient(10, 1, 1);
    laplace_g_xz += dyy_g_xz * g_up_yy;
    const Real dzz_g_xz = gradient(10, 2, 2);
    laplace_g_xz += dzz_g_xz * g_up_zz;
    Real R_half_xz = v64 * C_low_xxz + v65 * C_low_xyz + v66 * C_low_xzz + C_mixed_zxx * C_xxx +
        C_mixed_zxy * C_xxy + C_mixed_zxz * C_xxz + C_mixed_zyx * C_yxx + C_mixed_zyy * C_yxy +
        C_mixed_zyz * C_yxz + v101;
    const Real dz_Gamma_x = gradient(19, 2);
    R_half_xz += v69 * dz_Gamma_x;
    const Real dz_Gamma_y = gradient(20, 2);
    R_half_xz += v70 * dz_Gamma_y;
    const Real dz_Gamma_z = gradient(21, 2);
    R_half_xz += v71 * dz_Gamma_z;
    R_xz += (C_mixed_xzx * C_xxx + C_mixed_xzy * C_xxy + C_mixed_xzz * C_xxz + C_mixed_yzx * C_yxx +
        C_mixed_yzy * C_yxy + C_mixed_yzz * C_yxz + v101 + R_half_xz + R_half_zx -
        Real(0.5) * laplace_g_xz) * W2;
    R += v51 * R_xz;
    v103 += -R_xz;
    outgoing_zx += v103;
    outgoing_xz += v103;
    v88 += e_theta_z * outgoing_xz;
    const Real v105 = Real(0.5) * e_theta_x;
    Real psi4_re = v88 * v105;
    Real psi4_im = -v105 * v89;
    const Real v106 = Real(0.5) * e_phi_x;
    psi4_re += -v89 * v106;
    psi4_im += -v88 * v106;
    Real v107 = e_theta_x * outgoing_yx;
    Real v108 = e_phi_x * outgoing_yx;
    Real R_half_yy = v70 * dy_Gamma_x + v64 * C_low_yxy + v65 * C_low_yyy + v66 * C_low_yyz +
        v98 * dy_Gamma_y + v97 * dy_Gamma_z + C_mixed_yxx * C_xxy + C_mixed_yxy * C_xyy +
        C_mixed_yxz * C_xyz + C_mixed_yzx * C_zxy + C_mixed_yzy * C_zyy + C_mixed_yzz * C_zyz;
    const Real R_half_zy = v71 * dy_Gamma_x + v64 * C_low_zxy + v65 * C_low_zyy + v66 * C_low_zyz +
        v97 * dy_Gamma_y + v99 * dy_Gamma_z + C_mixed_yxx * C_xxz + C_mixed_yxy * C_xyz +
        C_mixed_yxz * C_xzz + C_mixed_yyx * C_yxz + C_mixed_yyy * C_yyz + C_mixed_yyz * C_yzz +
        C_mixed_yzx * C_zxz + C_mixed_yzy * C_zyz + C_mixed_yzz * C_zzz;
    const Real v109 = C_mixed_zzx * C_zxz + C_mixed_zzy * C_zyz + C_mixed_zzz * C_zzz;
    const Real v110 = C_mixed_zzx * C_zxy + C_mixed_zzy * C_zyy + C_mixed_zzz * C_zyz;
    const Real v111 = C_mixed_yyx * C_yxy + C_mixed_yyy * C_yyy + C_mixed_yyz * C_yyz;
    R_half_yy += v111;
    const Real R_half_zz = v71 * dz_Gamma_x + v64 * C_low_zxz + v65 * C_low_zyz + v66 * C_low_zzz +
        v97 * dz_Gamma_y + v99 * dz_Gamma_z + C_mixed_zxx * C_xxz + C_mixed_zxy * C_xyz +
        C_mixed_zxz * C_xzz + C_mixed_zyx * C_yxz + C_mixed_zyy * C_yyz + C_mixed_zyz * C_yzz +
        v109;
    const Real R_half_yz = v70 * dz_Gamma_x + v64 * C_low_yxz + v65 * C_low_yyz + v66 * C_low_yzz +
        v98 * dz_Gamma_y + v97 * dz_Gamma_z + C_mixed_zxx * C_xxy + C_mixed_zxy * C_xyy +
        C_mixed_zxz * C_xyz + C_mixed_zyx * C_yxy + C_mixed_zyy * C_yyy + C_mixed_zyz * C_yyz +
        v110;
    const Real dxy_g_yy = gradient(6, 0, 1);
    Real laplace_g_yy = v23 * dxy_g_yy;
    const Real dxz_g_yy = gradient(6, 0, 2);
    laplace_g_yy += v51 * dxz_g_yy;
    const Real dyz_g_yy = gradient(6, 1, 2);
    laplace_g_yy += v60 * dyz_g_yy;
    const Real dxx_g_yy = gradient(6, 0, 0);
    laplace_g_yy += dxx_g_yy * g_up_xx;
    const Real dyy_g_yy = gradient(6, 1, 1);
    laplace_g_yy += dyy_g_yy * g_up_yy;
    const Real dzz_g_yy = gradient(6, 2, 2);
    laplace_g_yy += dzz_g_yy * g_up_zz;
    R_yy += (Real(2) * R_half_yy + C_mixed_xyx * C_xxy + C_mixed_xyy * C_xyy + C_mixed_xyz * C_xyz +
        C_mixed_zyx * C_zxy + C_mixed_zyy * C_zyy + C_mixed_zyz * C_zyz + v111 -
        Real(0.5) * laplace_g_yy) * W2;
    R += R_yy * g_up_yy;
    outgoing_yy += -R_yy;
    const Real dz_At_yy = gradient(13, 2);
    momentum_y += dz_At_yy * g_up_yz;
    dz_k_yy += dz_At_yy;
    dk_zyy += W * dz_k_yy;
    Real v112 = -dk_zyy;
    const Real dy_At_yz = gradient(16, 1);
    momentum_y += dy_At_yz * g_up_yz;
    momentum_z += dy_At_yz * g_up_yy;
    dy_k_yz += dy_At_yz;
    dk_yyz += W * dy_k_yz;
    v112 += dk_yyz;
    outgoing_zy += v112 * e_r_y;
    outgoing_yy += -v112 * e_r_z;
    v107 += e_theta_y * outgoing_yy;
    v108 += e_phi_y * outgoing_yy;
    const Real dz_At_yz = gradient(16, 2);
    momentum_y += dz_At_yz * g_up_zz;
    momentum_z += dz_At_yz * g_up_yz;
    dz_k_yz += dz_At_yz;
    dk_zyz += W * dz_k_yz;
    Real v113 = -dk_zyz;
    const Real dy_At_zz = gradient(14, 1);
    momentum_z += dy_At_zz * g_up_yz;
    dy_k_zz += dy_At_zz;
    dk_yzz += W * dy_k_zz;
    v113 += dk_yzz;
    outgoing_zz += v113 * e_r_y;
    outgoing_yz += -v113 * e_r_z;
    const Real inverse_4 = 1 / hugoniot::max(Real(0.0001), W);
    const Real dW_over_W_x = inverse_4 * dx_W;
    const Real v114 = Real(3) * dW_over_W_x;
    const Real dW_over_W_y = inverse_4 * dy_W;
    const Real v115 = Real(3) * dW_over_W_y;
    const Real dW_over_W_z = inverse_4 * dz_W;
    const Real v116 = Real(3) * dW_over_W_z;
    const Real dxy_g_yz = gradient(9, 0, 1);
    Real laplace_g_yz = v23 * dxy_g_yz;
    const Real dxz_g_yz = gradient(9, 0, 2);
    laplace_g_yz += v51 * dxz_g_yz;
    const Real dyz_g_yz = gradient(9, 1, 2);
    laplace_g_yz += v60 * dyz_g_yz;
    const Real dxx_g_yz = gradient(9, 0, 0);
    laplace_g_yz += dxx_g_yz * g_up_xx;
    const Real dyy_g_yz = gradient(9, 1, 1);
    laplace_g_yz += dyy_g_yz * g_up_yy;
    const Real dzz_g_yz = gradient(9, 2, 2);
    laplace_g_yz += dzz_g_yz * g_up_zz;
    R_yz += (C_mixed_xzx * C_xxy + C_mixed_xzy * C_xyy + C_mixed_xzz * C_xyz + C_mixed_yzx * C_yxy +
        C_mixed_yzy * C_yyy + C_mixed_yzz * C_yyz + v110 + R_half_yz + R_half_zy -
        Real(0.5) * laplace_g_yz) * W2;
    R += v60 * R_yz;
    v102 += -R_yz;
    outgoing_zy += v102;
    outgoing_yz += v102;
    v107 += e_theta_z * outgoing_yz;
    const Real v117 = Real(0.5) * e_theta_y;
    psi4_re += v107 * v117;
    psi4_im += -v117 * v108;
    const Real v118 = Real(0.5) * e_phi_y;
    psi4_re += -v108 * v118;
    psi4_im += -v107 * v118;
    const Real dxy_g_zz = gradient(7, 0, 1);
    Real laplace_g_zz = v23 * dxy_g_zz;
    const Real dxz_g_zz = gradient(7, 0, 2);
    laplace_g_zz += v51 * dxz_g_zz;
    const Real dyz_g_zz = gradient(7, 1, 2);
    laplace_g_zz += v60 * dyz_g_zz;
    const Real dxx_g_zz = gradient(7, 0, 0);
    laplace_g_zz += dxx_g_zz * g_up_xx;
    const Real dyy_g_zz = gradient(7, 1, 1);
    laplace_g_zz += dyy_g_zz * g_up_yy;
    const Real dzz_g_zz = gradient(7, 2, 2);
    laplace_g_zz += dzz_g_zz * g_up_zz;
    R_zz += (Real(2) * R_half_zz + C_mixed_xzx * C_xxz + C_mixed_xzy * C_xyz + C_mixed_xzz * C_xzz +
        C_mixed_yzx * C_yxz + C_mixed_yzy * C_yyz + C_mixed_yzz * C_yzz + v109 -
        Real(0.5) * laplace_g_zz) * W2;
    R += R_zz * g_up_zz;
    hamiltonian += R;
    outgoing_zz += -R_zz;
    const Real v119 = Real(0.5) * e_theta_z;
    psi4_re += (e_theta_x * outgoing_zx + e_theta_y * outgoing_zy + e_theta_z * outgoing_zz) * v119;
    psi4_im += -(e_phi_x * outgoing_zx + e_phi_y * outgoing_zy) * v119;
    Real At_mixed_xx = At_xx * g_up_xx;
    const Real v120 = At_xy * g_up_xy;
    At_mixed_xx += v120;
    Real At_mixed_yy = At_yy * g_up_yy + v120;
    const Real v121 = At_xz * g_up_xz;
    At_mixed_xx += v121;
    momentum_x += -v114 * At_mixed_xx;
    Real At_mixed_zz = At_zz * g_up_zz + v121;
    Real At_up_xx = At_mixed_xx * g_up_xx;
    const Real At_mixed_xy = At_xy * g_up_xx + At_yy * g_up_xy + At_yz * g_up_xz;
    At_up_xx += At_mixed_xy * g_up_xy;
    momentum_y += -v114 * At_mixed_xy;
    const Real At_mixed_xz = At_xz * g_up_xx + At_yz * g_up_xy + At_zz * g_up_xz;
    At_up_xx += At_mixed_xz * g_up_xz;
    momentum_x += -At_up_xx * C_low_xxx;
    momentum_y += -At_up_xx * C_low_xxy;
    momentum_z += -v114 * At_mixed_xz - At_up_xx * C_low_xxz;
    Real At_squared = At_xx * At_up_xx;
    const Real At_mixed_yx = At_xx * g_up_xy + At_xy * g_up_yy + At_xz * g_up_yz;
    momentum_x += -v115 * At_mixed_yx;
    const Real At_mixed_zx = At_xx * g_up_xz + At_xy * g_up_yz + At_xz * g_up_zz;
    momentum_x += -v116 * At_mixed_zx;
    Real At_up_zz = At_mixed_zx * g_up_xz;
    Real At_up_yy = At_mixed_yx * g_up_xy;
    Real At_up_yz = At_mixed_yx * g_up_xz;
    const Real v122 = At_yz * g_up_yz;
    At_mixed_yy += v122;
    At_up_yy += At_mixed_yy * g_up_yy;
    At_up_yz += At_mixed_yy * g_up_yz;
    momentum_y += -v115 * At_mixed_yy;
    At_mixed_zz += v122;
    At_up_zz += At_mixed_zz * g_up_zz;
    momentum_z += -v116 * At_mixed_zz;
    const Real At_mixed_yz = At_xz * g_up_xy + At_yz * g_up_yy + At_zz * g_up_yz;
    At_up_yy += At_mixed_yz * g_up_yz;
    At_squared += At_yy * At_up_yy;
    const Real At_mixed_zy = At_xy * g_up_xz + At_yy * g_up_yz + At_yz * g_up_zz;
    At_up_zz += At_mixed_zy * g_up_yz;
    At_squared += At_zz * At_up_zz;
    momentum_x += -At_up_yy * C_low_yxy - At_up_zz * C_low_zxz;
    momentum_y += -v116 * At_mixed_zy - At_up_yy * C_low_yyy - At_up_zz * C_low_zyz;
    momentum_z += -v115 * At_mixed_yz - At_up_yy * C_low_yyz - At_up_zz * C_low_zzz;
    At_up_yz += At_mixed_yz * g_up_zz;
    At_squared += Real(2) * At_yz * At_up_yz;
    momentum_x += -At_up_yz * C_low_yxz - At_up_yz * C_low_zxy;
    momentum_y += -At_up_yz * C_low_yyz - At_up_yz * C_low_zyy;
    momentum_z += -At_up_yz * C_low_yzz - At_up_yz * C_low_zyz;
    const Real At_up_xz = At_mixed_xx * g_up_xz + At_mixed_xy * g_up_yz + At_mixed_xz * g_up_zz;
    At_squared += Real(2) * At_xz * At_up_xz;
    momentum_x += -At_up_xz * C_low_xxz - At_up_xz * C_low_zxx;
    momentum_y += -At_up_xz * C_low_xyz - At_up_xz * C_low_zxy;
    momentum_z += -At_up_xz * C_low_xzz - At_up_xz * C_low_zxz;
    const Real At_up_xy = At_mixed_xx * g_up_xy + At_mixed_xy * g_up_yy + At_mixed_xz * g_up_yz;
    At_squared += Real(2) * At_xy * At_up_xy;
    hamiltonian += -At_squared;
    const Real hamiltonian_2 = hamiltonian;
    momentum_x += -At_up_xy * C_low_xxy - At_up_xy * C_low_yxx;
    momentum_y += -At_up_xy * C_low_xyy - At_up_xy * C_low_yxy;
    momentum_z += -At_up_xy * C_low_xyz - At_up_xy * C_low_yxz;
    const Real dx_At_xx = gradient(12, 0);
    momentum_x += dx_At_xx * g_up_xx;
    const Real dy_At_yy = gradient(13, 1);
    momentum_y += dy_At_yy * g_up_yy;
    const Real dz_At_zz = gradient(14, 2);
    momentum_z += dz_At_zz * g_up_zz;
    return {hamiltonian_2, momentum_x, momentum_y, momentum_z, psi4_re, psi4_im};
  }
};
