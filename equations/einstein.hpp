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
    const Real v1 = Real(2) * lapse;
    const Real dx_shift_x = gradient(1, 0);
    const Real dy_shift_y = gradient(2, 1);
    const Real dz_shift_z = gradient(3, 2);
    const Real div_shift = dx_shift_x + dy_shift_y + dz_shift_z;
    const Real K = K_hat + Real(2) * Theta;
    const Real dx_shift_y = gradient(2, 0);
    const Real dx_shift_z = gradient(3, 0);
    const Real v2 = Real(2) * dx_shift_x;
    const Real v3 = Real(2) * g_xy;
    const Real v4 = Real(2) * g_xz;
    const Real v5 = Real(0.6666666666666666) * div_shift;
    const Real dy_shift_x = gradient(1, 1);
    const Real dy_shift_z = gradient(3, 1);
    const Real v6 = Real(2) * dy_shift_y;
    const Real v7 = Real(2) * g_yz;
    const Real dz_shift_x = gradient(1, 2);
    const Real dz_shift_y = gradient(2, 2);
    const Real v8 = Real(2) * dz_shift_z;
    const Real v9 = Real(2) * At_xy;
    const Real v10 = Real(2) * At_yz;
    const Real v11 = Real(2) * At_xz;
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    const Real det_g = g_xx * cofactor_g_xx + g_xy * cofactor_g_xy + g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real g_up_xx = inverse_det_g * cofactor_g_xx;
    const Real cofactor_g_yy = g_xx * g_zz - g_xz * g_xz;
    const Real g_up_yy = inverse_det_g * cofactor_g_yy;
    const Real cofactor_g_zz = g_xx * g_yy - g_xy * g_xy;
    const Real g_up_zz = inverse_det_g * cofactor_g_zz;
    const Real dx_lapse = gradient(0, 0);
    const Real dy_lapse = gradient(0, 1);
    const Real dz_lapse = gradient(0, 2);
    const Real dxx_lapse = gradient(0, 0, 0);
    const Real dx_g_xx = gradient(5, 0);
    const Real C_low_xxx = Real(0.5) * dx_g_xx;
    const Real v12 = C_low_xxx * g_up_xx;
    const Real dx_g_xy = gradient(8, 0);
    const Real dy_g_xx = gradient(5, 1);
    const Real v13 = Real(0.5) * dy_g_xx;
    const Real C_low_yxx = dx_g_xy - v13;
    const Real g_up_xy = inverse_det_g * cofactor_g_xy;
    const Real v14 = C_low_yxx * g_up_xy;
    const Real dx_g_xz = gradient(10, 0);
    const Real dz_g_xx = gradient(5, 2);
    const Real v15 = Real(0.5) * dz_g_xx;
    const Real C_low_zxx = dx_g_xz - v15;
    const Real g_up_xz = inverse_det_g * cofactor_g_xz;
    const Real v16 = C_low_zxx * g_up_xz;
    const Real C_xxx = v12 + v14 + v16;
    const Real cofactor_g_yz = g_xy * g_xz - g_xx * g_yz;
    const Real g_up_yz = inverse_det_g * cofactor_g_yz;
    const Real v17 = C_low_xxx * g_up_xy;
    const Real C_yxx = C_low_yxx * g_up_yy + C_low_zxx * g_up_yz + v17;
    const Real v18 = C_low_xxx * g_up_xz;
    const Real C_zxx = C_low_yxx * g_up_yz + C_low_zxx * g_up_zz + v18;
    const Real DD_lapse_conformal_xx = dxx_lapse - dx_lapse * C_xxx - dy_lapse * C_yxx -
        dz_lapse * C_zxx;
    const Real dx_W = gradient(4, 0);
    const Real dy_W = gradient(4, 1);
    const Real dz_W = gradient(4, 2);
    const Real dW_up_x = dx_W * g_up_xx + dy_W * g_up_xy + dz_W * g_up_xz;
    const Real dW_up_y = dx_W * g_up_xy + dy_W * g_up_yy + dz_W * g_up_yz;
    const Real dW_up_z = dx_W * g_up_xz + dy_W * g_up_yz + dz_W * g_up_zz;
    const Real dW_d_lapse = dx_lapse * dW_up_x + dy_lapse * dW_up_y + dz_lapse * dW_up_z;
    const Real v19 = Real(2) * dx_W;
    const Real DD_lapse_xx = W * (W * DD_lapse_conformal_xx + v19 * dx_lapse - g_xx * dW_d_lapse);
    const Real dyy_lapse = gradient(0, 1, 1);
    const Real dy_g_xy = gradient(8, 1);
    const Real dx_g_yy = gradient(6, 0);
    const Real v20 = Real(0.5) * dx_g_yy;
    const Real C_low_xyy = dy_g_xy - v20;
    const Real dy_g_yz = gradient(9, 1);
    const Real dz_g_yy = gradient(6, 2);
    const Real v21 = Real(0.5) * dz_g_yy;
    const Real C_low_zyy = dy_g_yz - v21;
    const Real dy_g_yy = gradient(6, 1);
    const Real C_low_yyy = Real(0.5) * dy_g_yy;
    const Real v22 = C_low_yyy * g_up_xy;
    const Real C_xyy = C_low_xyy * g_up_xx + C_low_zyy * g_up_xz + v22;
    const Real v23 = C_low_xyy * g_up_xy;
    const Real v24 = C_low_yyy * g_up_yy;
    const Real v25 = C_low_zyy * g_up_yz;
    const Real C_yyy = v23 + v24 + v25;
    const Real v26 = C_low_yyy * g_up_yz;
    const Real C_zyy = C_low_xyy * g_up_xz + C_low_zyy * g_up_zz + v26;
    const Real DD_lapse_conformal_yy = dyy_lapse - dx_lapse * C_xyy - dy_lapse * C_yyy -
        dz_lapse * C_zyy;
    const Real v27 = Real(2) * dy_W;
    const Real DD_lapse_yy = W * (W * DD_lapse_conformal_yy + v27 * dy_lapse - g_yy * dW_d_lapse);
    const Real dzz_lapse = gradient(0, 2, 2);
    const Real dz_g_xz = gradient(10, 2);
    const Real dx_g_zz = gradient(7, 0);
    const Real v28 = Real(0.5) * dx_g_zz;
    const Real C_low_xzz = dz_g_xz - v28;
    const Real dz_g_yz = gradient(9, 2);
    const Real dy_g_zz = gradient(7, 1);
    const Real v29 = Real(0.5) * dy_g_zz;
    const Real C_low_yzz = dz_g_yz - v29;
    const Real dz_g_zz = gradient(7, 2);
    const Real C_low_zzz = Real(0.5) * dz_g_zz;
    const Real v30 = C_low_zzz * g_up_xz;
    const Real C_xzz = C_low_xzz * g_up_xx + C_low_yzz * g_up_xy + v30;
    const Real v31 = C_low_zzz * g_up_yz;
    const Real C_yzz = C_low_xzz * g_up_xy + C_low_yzz * g_up_yy + v31;
    const Real v32 = C_low_xzz * g_up_xz;
    const Real v33 = C_low_yzz * g_up_yz;
    const Real v34 = C_low_zzz * g_up_zz;
    const Real C_zzz = v32 + v33 + v34;
    const Real DD_lapse_conformal_zz = dzz_lapse - dx_lapse * C_xzz - dy_lapse * C_yzz -
        dz_lapse * C_zzz;
    const Real v35 = Real(2) * dz_W;
    const Real DD_lapse_zz = W * (W * DD_lapse_conformal_zz + v35 * dz_lapse - g_zz * dW_d_lapse);
    const Real dxy_lapse = gradient(0, 0, 1);
    const Real C_low_xxy = v13;
    const Real v36 = C_low_xxy * g_up_xx;
    const Real C_low_yxy = v20;
    const Real v37 = C_low_yxy * g_up_xy;
    const Real dx_g_yz = gradient(9, 0);
    const Real v38 = Real(0.5) * dx_g_yz;
    const Real dy_g_xz = gradient(10, 1);
    const Real v39 = Real(0.5) * dy_g_xz;
    const Real dz_g_xy = gradient(8, 2);
    const Real v40 = Real(0.5) * dz_g_xy;
    const Real C_low_zxy = v38 + v39 - v40;
    const Real v41 = C_low_zxy * g_up_xz;
    const Real C_xxy = v36 + v37 + v41;
    const Real v42 = C_low_xxy * g_up_xy;
    const Real v43 = C_low_yxy * g_up_yy;
    const Real v44 = C_low_zxy * g_up_yz;
    const Real C_yxy = v42 + v43 + v44;
    const Real v45 = C_low_xxy * g_up_xz;
    const Real v46 = C_low_yxy * g_up_yz;
    const Real C_zxy = C_low_zxy * g_up_zz + v45 + v46;
    const Real DD_lapse_conformal_xy = dxy_lapse - dx_lapse * C_xxy - dy_lapse * C_yxy -
        dz_lapse * C_zxy;
    const Real DD_lapse_xy = W * (W * DD_lapse_conformal_xy + dx_W * dy_lapse + dx_lapse * dy_W -
        g_xy * dW_d_lapse);
    const Real dxz_lapse = gradient(0, 0, 2);
    const Real C_low_xxz = v15;
    const Real v47 = C_low_xxz * g_up_xx;
    const Real C_low_yxz = v38 + v40 - v39;
    const Real v48 = C_low_yxz * g_up_xy;
    const Real C_low_zxz = v28;
    const Real v49 = C_low_zxz * g_up_xz;
    const Real C_xxz = v47 + v48 + v49;
    const Real v50 = C_low_xxz * g_up_xy;
    const Real v51 = C_low_zxz * g_up_yz;
    const Real C_yxz = C_low_yxz * g_up_yy + v50 + v51;
    const Real v52 = C_low_xxz * g_up_xz;
    const Real v53 = C_low_yxz * g_up_yz;
    const Real v54 = C_low_zxz * g_up_zz;
    const Real C_zxz = v52 + v53 + v54;
    const Real DD_lapse_conformal_xz = dxz_lapse - dx_lapse * C_xxz - dy_lapse * C_yxz -
        dz_lapse * C_zxz;
    const Real DD_lapse_xz = W * (W * DD_lapse_conformal_xz + dx_W * dz_lapse + dx_lapse * dz_W -
        g_xz * dW_d_lapse);
    const Real dyz_lapse = gradient(0, 1, 2);
    const Real C_low_xyz = v39 + v40 - v38;
    const Real C_low_yyz = v21;
    const Real v55 = C_low_yyz * g_up_xy;
    const Real C_low_zyz = v29;
    const Real v56 = C_low_zyz * g_up_xz;
    const Real C_xyz = C_low_xyz * g_up_xx + v55 + v56;
    const Real v57 = C_low_xyz * g_up_xy;
    const Real v58 = C_low_yyz * g_up_yy;
    const Real v59 = C_low_zyz * g_up_yz;
    const Real C_yyz = v57 + v58 + v59;
    const Real v60 = C_low_xyz * g_up_xz;
    const Real v61 = C_low_yyz * g_up_yz;
    const Real v62 = C_low_zyz * g_up_zz;
    const Real C_zyz = v60 + v61 + v62;
    const Real DD_lapse_conformal_yz = dyz_lapse - dx_lapse * C_xyz - dy_lapse * C_yyz -
        dz_lapse * C_zyz;
    const Real DD_lapse_yz = W * (W * DD_lapse_conformal_yz + dy_W * dz_lapse + dy_lapse * dz_W -
        g_yz * dW_d_lapse);
    const Real v63 = Real(2) * g_up_xy;
    const Real v64 = Real(2) * g_up_xz;
    const Real v65 = Real(2) * g_up_yz;
    const Real laplace_lapse = v63 * DD_lapse_xy + v64 * DD_lapse_xz + v65 * DD_lapse_yz +
        DD_lapse_xx * g_up_xx + DD_lapse_yy * g_up_yy + DD_lapse_zz * g_up_zz;
    const Real v66 = At_xy * g_up_xy;
    const Real v67 = At_xz * g_up_xz;
    const Real At_mixed_xx = At_xx * g_up_xx + v66 + v67;
    const Real At_mixed_xy = At_xy * g_up_xx + At_yy * g_up_xy + At_yz * g_up_xz;
    const Real At_mixed_xz = At_xz * g_up_xx + At_yz * g_up_xy + At_zz * g_up_xz;
    const Real At_up_xx = At_mixed_xx * g_up_xx + At_mixed_xy * g_up_xy + At_mixed_xz * g_up_xz;
    const Real At_mixed_yx = At_xx * g_up_xy + At_xy * g_up_yy + At_xz * g_up_yz;
    const Real v68 = At_yz * g_up_yz;
    const Real At_mixed_yy = At_yy * g_up_yy + v66 + v68;
    const Real At_mixed_yz = At_xz * g_up_xy + At_yz * g_up_yy + At_zz * g_up_yz;
    const Real At_up_yy = At_mixed_yx * g_up_xy + At_mixed_yy * g_up_yy + At_mixed_yz * g_up_yz;
    const Real At_mixed_zx = At_xx * g_up_xz + At_xy * g_up_yz + At_xz * g_up_zz;
    const Real At_mixed_zy = At_xy * g_up_xz + At_yy * g_up_yz + At_yz * g_up_zz;
    const Real At_mixed_zz = At_zz * g_up_zz + v67 + v68;
    const Real At_up_zz = At_mixed_zx * g_up_xz + At_mixed_zy * g_up_yz + At_mixed_zz * g_up_zz;
    const Real At_up_xy = At_mixed_xx * g_up_xy + At_mixed_xy * g_up_yy + At_mixed_xz * g_up_yz;
    const Real At_up_xz = At_mixed_xx * g_up_xz + At_mixed_xy * g_up_yz + At_mixed_xz * g_up_zz;
    const Real At_up_yz = At_mixed_yx * g_up_xz + At_mixed_yy * g_up_yz + At_mixed_yz * g_up_zz;
    const Real At_squared = At_xx * At_up_xx + At_yy * At_up_yy + At_zz * At_up_zz + v9 * At_up_xy +
        v11 * At_up_xz + v10 * At_up_yz;
    const Real v69 = K * K;
    const Real damping = lapse * kappa_1;
    const Real v70 = Theta * damping;
    const Real dxx_W = gradient(4, 0, 0);
    const Real DDW_xx = dxx_W - dx_W * C_xxx - dy_W * C_yxx - dz_W * C_zxx;
    const Real dyy_W = gradient(4, 1, 1);
    const Real DDW_yy = dyy_W - dx_W * C_xyy - dy_W * C_yyy - dz_W * C_zyy;
    const Real dzz_W = gradient(4, 2, 2);
    const Real DDW_zz = dzz_W - dx_W * C_xzz - dy_W * C_yzz - dz_W * C_zzz;
    const Real dxy_W = gradient(4, 0, 1);
    const Real DDW_xy = dxy_W - dx_W * C_xxy - dy_W * C_yxy - dz_W * C_zxy;
    const Real dxz_W = gradient(4, 0, 2);
    const Real DDW_xz = dxz_W - dx_W * C_xxz - dy_W * C_yxz - dz_W * C_zxz;
    const Real dyz_W = gradient(4, 1, 2);
    const Real DDW_yz = dyz_W - dx_W * C_xyz - dy_W * C_yyz - dz_W * C_zyz;
    const Real DDW_ = v63 * DDW_xy + v64 * DDW_xz + v65 * DDW_yz + DDW_xx * g_up_xx +
        DDW_yy * g_up_yy + DDW_zz * g_up_zz;
    const Real R_W_ = W * DDW_ - v19 * dW_up_x - v27 * dW_up_y - v35 * dW_up_z;
    const Real dx_Gamma_x = gradient(19, 0);
    const Real dx_Gamma_y = gradient(20, 0);
    const Real dx_Gamma_z = gradient(21, 0);
    const Real C_mixed_xyx = v23 + v36 + v60;
    const Real v71 = C_low_xyz * g_up_yz;
    const Real C_mixed_xyy = C_low_xyy * g_up_yy + v42 + v71;
    const Real C_mixed_xyz = C_low_xyy * g_up_yz + C_low_xyz * g_up_zz + v45;
    const Real C_mixed_xzx = v32 + v47 + v57;
    const Real C_mixed_xzy = C_low_xyz * g_up_yy + C_low_xzz * g_up_yz + v50;
    const Real C_mixed_xzz = C_low_xzz * g_up_zz + v52 + v71;
    const Real v72 = Real(0.5) * g_xx;
    const Real v73 = Real(0.5) * g_xy;
    const Real v74 = Real(0.5) * g_xz;
    const Real C_contracted_x = v63 * C_xxy + v64 * C_xxz + v65 * C_xyz + C_xxx * g_up_xx +
        C_xyy * g_up_yy + C_xzz * g_up_zz;
    const Real v75 = Real(0.5) * C_contracted_x;
    const Real C_contracted_y = v63 * C_yxy + v64 * C_yxz + v65 * C_yyz + C_yxx * g_up_xx +
        C_yyy * g_up_yy + C_yzz * g_up_zz;
    const Real v76 = Real(0.5) * C_contracted_y;
    const Real C_contracted_z = v63 * C_zxy + v64 * C_zxz + v65 * C_zyz + C_zxx * g_up_xx +
        C_zyy * g_up_yy + C_zzz * g_up_zz;
    const Real v77 = Real(0.5) * C_contracted_z;
    const Real C_mixed_xxx = v12 + v42 + v52;
    const Real C_mixed_xxy = C_low_xxy * g_up_yy + C_low_xxz * g_up_yz + v17;
    const Real C_mixed_xxz = C_low_xxy * g_up_yz + C_low_xxz * g_up_zz + v18;
    const Real v78 = C_mixed_xxx * C_xxx + C_mixed_xxy * C_xxy + C_mixed_xxz * C_xxz;
    const Real R_half_xx = v72 * dx_Gamma_x + v73 * dx_Gamma_y + v74 * dx_Gamma_z +
        v75 * C_low_xxx + v76 * C_low_xxy + v77 * C_low_xxz + C_mixed_xyx * C_yxx +
        C_mixed_xyy * C_yxy + C_mixed_xyz * C_yxz + C_mixed_xzx * C_zxx + C_mixed_xzy * C_zxy +
        C_mixed_xzz * C_zxz + v78;
    const Real dxx_g_xx = gradient(5, 0, 0);
    const Real dyy_g_xx = gradient(5, 1, 1);
    const Real dzz_g_xx = gradient(5, 2, 2);
    const Real dxy_g_xx = gradient(5, 0, 1);
    const Real dxz_g_xx = gradient(5, 0, 2);
    const Real dyz_g_xx = gradient(5, 1, 2);
    const Real laplace_g_xx = v63 * dxy_g_xx + v64 * dxz_g_xx + v65 * dyz_g_xx +
        dxx_g_xx * g_up_xx + dyy_g_xx * g_up_yy + dzz_g_xx * g_up_zz;
    const Real v79 = C_low_yxz * g_up_xz;
    const Real C_mixed_yxx = C_low_yxx * g_up_xx + v37 + v79;
    const Real C_mixed_yxy = v14 + v43 + v53;
    const Real C_mixed_yxz = C_low_yxx * g_up_xz + C_low_yxz * g_up_zz + v46;
    const Real v80 = C_low_zxy * g_up_xy;
    const Real C_mixed_zxx = C_low_zxx * g_up_xx + v49 + v80;
    const Real C_mixed_zxy = C_low_zxx * g_up_xy + C_low_zxy * g_up_yy + v51;
    const Real C_mixed_zxz = v16 + v44 + v54;
    const Real W2 = W * W;
    const Real R_xx = W * DDW_xx + g_xx * R_W_ + (Real(2) * R_half_xx + C_mixed_yxx * C_yxx +
        C_mixed_yxy * C_yxy + C_mixed_yxz * C_yxz + C_mixed_zxx * C_zxx + C_mixed_zxy * C_zxy +
        C_mixed_zxz * C_zxz + v78 - Real(0.5) * laplace_g_xx) * W2;
    const Real drive_xx = lapse * R_xx - DD_lapse_xx;
    const Real v81 = Real(2) * At_xx;
    const Real dy_Gamma_x = gradient(19, 1);
    const Real dy_Gamma_y = gradient(20, 1);
    const Real dy_Gamma_z = gradient(21, 1);
    const Real C_mixed_yzx = C_low_yxz * g_up_xx + C_low_yzz * g_up_xz + v55;
    const Real C_mixed_yzy = v33 + v48 + v58;
    const Real C_mixed_yzz = C_low_yzz * g_up_zz + v61 + v79;
    const Real v82 = Real(0.5) * g_yy;
    const Real v83 = Real(0.5) * g_yz;
    const Real C_mixed_yyx = C_low_yxy * g_up_xx + C_low_yyz * g_up_xz + v22;
    const Real C_mixed_yyy = v24 + v37 + v61;
    const Real C_mixed_yyz = C_low_yxy * g_up_xz + C_low_yyz * g_up_zz + v26;
    const Real v84 = C_mixed_yyx * C_yxy + C_mixed_yyy * C_yyy + C_mixed_yyz * C_yyz;
    const Real R_half_yy = v73 * dy_Gamma_x + v75 * C_low_yxy + v76 * C_low_yyy + v77 * C_low_yyz +
        v82 * dy_Gamma_y + v83 * dy_Gamma_z + C_mixed_yxx * C_xxy + C_mixed_yxy * C_xyy +
        C_mixed_yxz * C_xyz + C_mixed_yzx * C_zxy + C_mixed_yzy * C_zyy + C_mixed_yzz * C_zyz + v84;
    const Real dxx_g_yy = gradient(6, 0, 0);
    const Real dyy_g_yy = gradient(6, 1, 1);
    const Real dzz_g_yy = gradient(6, 2, 2);
    const Real dxy_g_yy = gradient(6, 0, 1);
    const Real dxz_g_yy = gradient(6, 0, 2);
    const Real dyz_g_yy = gradient(6, 1, 2);
    const Real laplace_g_yy = v63 * dxy_g_yy + v64 * dxz_g_yy + v65 * dyz_g_yy +
        dxx_g_yy * g_up_xx + dyy_g_yy * g_up_yy + dzz_g_yy * g_up_zz;
    const Real C_mixed_zyx = C_low_zxy * g_up_xx + C_low_zyy * g_up_xy + v56;
    const Real C_mixed_zyy = C_low_zyy * g_up_yy + v59 + v80;
    const Real C_mixed_zyz = v25 + v41 + v62;
    const Real R_yy = W * DDW_yy + g_yy * R_W_ + (Real(2) * R_half_yy + C_mixed_xyx * C_xxy +
        C_mixed_xyy * C_xyy + C_mixed_xyz * C_xyz + C_mixed_zyx * C_zxy + C_mixed_zyy * C_zyy +
        C_mixed_zyz * C_zyz + v84 - Real(0.5) * laplace_g_yy) * W2;
    const Real drive_yy = lapse * R_yy - DD_lapse_yy;
    const Real dz_Gamma_x = gradient(19, 2);
    const Real dz_Gamma_y = gradient(20, 2);
    const Real dz_Gamma_z = gradient(21, 2);
    const Real v85 = Real(0.5) * g_zz;
    const Real C_mixed_zzx = C_low_zxz * g_up_xx + C_low_zyz * g_up_xy + v30;
    const Real C_mixed_zzy = C_low_zxz * g_up_xy + C_low_zyz * g_up_yy + v31;
    const Real C_mixed_zzz = v34 + v49 + v59;
    const Real v86 = C_mixed_zzx * C_zxz + C_mixed_zzy * C_zyz + C_mixed_zzz * C_zzz;
    const Real R_half_zz = v74 * dz_Gamma_x + v75 * C_low_zxz + v76 * C_low_zyz + v77 * C_low_zzz +
        v83 * dz_Gamma_y + v85 * dz_Gamma_z + C_mixed_zxx * C_xxz + C_mixed_zxy * C_xyz +
        C_mixed_zxz * C_xzz + C_mixed_zyx * C_yxz + C_mixed_zyy * C_yyz + C_mixed_zyz * C_yzz + v86;
    const Real dxx_g_zz = gradient(7, 0, 0);
    const Real dyy_g_zz = gradient(7, 1, 1);
    const Real dzz_g_zz = gradient(7, 2, 2);
    const Real dxy_g_zz = gradient(7, 0, 1);
    const Real dxz_g_zz = gradient(7, 0, 2);
    const Real dyz_g_zz = gradient(7, 1, 2);
    const Real laplace_g_zz = v63 * dxy_g_zz + v64 * dxz_g_zz + v65 * dyz_g_zz +
        dxx_g_zz * g_up_xx + dyy_g_zz * g_up_yy + dzz_g_zz * g_up_zz;
    const Real R_zz = W * DDW_zz + g_zz * R_W_ + (Real(2) * R_half_zz + C_mixed_xzx * C_xxz +
        C_mixed_xzy * C_xyz + C_mixed_xzz * C_xzz + C_mixed_yzx * C_yxz + C_mixed_yzy * C_yyz +
        C_mixed_yzz * C_yzz + v86 - Real(0.5) * laplace_g_zz) * W2;
    const Real drive_zz = lapse * R_zz - DD_lapse_zz;
    const Real dxx_g_xy = gradient(8, 0, 0);
    const Real dyy_g_xy = gradient(8, 1, 1);
    const Real dzz_g_xy = gradient(8, 2, 2);
    const Real dxy_g_xy = gradient(8, 0, 1);
    const Real dxz_g_xy = gradient(8, 0, 2);
    const Real dyz_g_xy = gradient(8, 1, 2);
    const Real laplace_g_xy = v63 * dxy_g_xy + v64 * dxz_g_xy + v65 * dyz_g_xy +
        dxx_g_xy * g_up_xx + dyy_g_xy * g_up_yy + dzz_g_xy * g_up_zz;
    const Real v87 = C_mixed_yyx * C_yxx + C_mixed_yyy * C_yxy + C_mixed_yyz * C_yxz;
    const Real R_half_xy = v72 * dy_Gamma_x + v73 * dy_Gamma_y + v74 * dy_Gamma_z +
        v75 * C_low_xxy + v76 * C_low_xyy + v77 * C_low_xyz + C_mixed_yxx * C_xxx +
        C_mixed_yxy * C_xxy + C_mixed_yxz * C_xxz + C_mixed_yzx * C_zxx + C_mixed_yzy * C_zxy +
        C_mixed_yzz * C_zxz + v87;
    const Real R_half_yx = v73 * dx_Gamma_x + v75 * C_low_yxx + v76 * C_low_yxy + v77 * C_low_yxz +
        v82 * dx_Gamma_y + v83 * dx_Gamma_z + C_mixed_xxx * C_xxy + C_mixed_xxy * C_xyy +
        C_mixed_xxz * C_xyz + C_mixed_xyx * C_yxy + C_mixed_xyy * C_yyy + C_mixed_xyz * C_yyz +
        C_mixed_xzx * C_zxy + C_mixed_xzy * C_zyy + C_mixed_xzz * C_zyz;
    const Real R_xy = W * DDW_xy + g_xy * R_W_ + (C_mixed_xyx * C_xxx + C_mixed_xyy * C_xxy +
        C_mixed_xyz * C_xxz + C_mixed_zyx * C_zxx + C_mixed_zyy * C_zxy + C_mixed_zyz * C_zxz +
        v87 + R_half_xy + R_half_yx - Real(0.5) * laplace_g_xy) * W2;
    const Real drive_xy = lapse * R_xy - DD_lapse_xy;
    const Real dxx_g_xz = gradient(10, 0, 0);
    const Real dyy_g_xz = gradient(10, 1, 1);
    const Real dzz_g_xz = gradient(10, 2, 2);
    const Real dxy_g_xz = gradient(10, 0, 1);
    const Real dxz_g_xz = gradient(10, 0, 2);
    const Real dyz_g_xz = gradient(10, 1, 2);
    const Real laplace_g_xz = v63 * dxy_g_xz + v64 * dxz_g_xz + v65 * dyz_g_xz +
        dxx_g_xz * g_up_xx + dyy_g_xz * g_up_yy + dzz_g_xz * g_up_zz;
    const Real v88 = C_mixed_zzx * C_zxx + C_mixed_zzy * C_zxy + C_mixed_zzz * C_zxz;
    const Real R_half_xz = v72 * dz_Gamma_x + v73 * dz_Gamma_y + v74 * dz_Gamma_z +
        v75 * C_low_xxz + v76 * C_low_xyz + v77 * C_low_xzz + C_mixed_zxx * C_xxx +
        C_mixed_zxy * C_xxy + C_mixed_zxz * C_xxz + C_mixed_zyx * C_yxx + C_mixed_zyy * C_yxy +
        C_mixed_zyz * C_yxz + v88;
    const Real R_half_zx = v74 * dx_Gamma_x + v75 * C_low_zxx + v76 * C_low_zxy + v77 * C_low_zxz +
        v83 * dx_Gamma_y + v85 * dx_Gamma_z + C_mixed_xxx * C_xxz + C_mixed_xxy * C_xyz +
        C_mixed_xxz * C_xzz + C_mixed_xyx * C_yxz + C_mixed_xyy * C_yyz + C_mixed_xyz * C_yzz +
        C_mixed_xzx * C_zxz + C_mixed_xzy * C_zyz + C_mixed_xzz * C_zzz;
    const Real R_xz = W * DDW_xz + g_xz * R_W_ + (C_mixed_xzx * C_xxx + C_mixed_xzy * C_xxy +
        C_mixed_xzz * C_xxz + C_mixed_yzx * C_yxx + C_mixed_yzy * C_yxy + C_mixed_yzz * C_yxz +
        v88 + R_half_xz + R_half_zx - Real(0.5) * laplace_g_xz) * W2;
    const Real drive_xz = lapse * R_xz - DD_lapse_xz;
    const Real dxx_g_yz = gradient(9, 0, 0);
    const Real dyy_g_yz = gradient(9, 1, 1);
    const Real dzz_g_yz = gradient(9, 2, 2);
    const Real dxy_g_yz = gradient(9, 0, 1);
    const Real dxz_g_yz = gradient(9, 0, 2);
    const Real dyz_g_yz = gradient(9, 1, 2);
    const Real laplace_g_yz = v63 * dxy_g_yz + v64 * dxz_g_yz + v65 * dyz_g_yz +
        dxx_g_yz * g_up_xx + dyy_g_yz * g_up_yy + dzz_g_yz * g_up_zz;
    const Real v89 = C_mixed_zzx * C_zxy + C_mixed_zzy * C_zyy + C_mixed_zzz * C_zyz;
    const Real R_half_yz = v73 * dz_Gamma_x + v75 * C_low_yxz + v76 * C_low_yyz + v77 * C_low_yzz +
        v82 * dz_Gamma_y + v83 * dz_Gamma_z + C_mixed_zxx * C_xxy + C_mixed_zxy * C_xyy +
        C_mixed_zxz * C_xyz + C_mixed_zyx * C_yxy + C_mixed_zyy * C_yyy + C_mixed_zyz * C_yyz + v89;
    const Real R_half_zy = v74 * dy_Gamma_x + v75 * C_low_zxy + v76 * C_low_zyy + v77 * C_low_zyz +
        v83 * dy_Gamma_y + v85 * dy_Gamma_z + C_mixed_yxx * C_xxz + C_mixed_yxy * C_xyz +
        C_mixed_yxz * C_xzz + C_mixed_yyx * C_yxz + C_mixed_yyy * C_yyz + C_mixed_yyz * C_yzz +
        C_mixed_yzx * C_zxz + C_mixed_yzy * C_zyz + C_mixed_yzz * C_zzz;
    const Real R_yz = W * DDW_yz + g_yz * R_W_ + (C_mixed_xzx * C_xxy + C_mixed_xzy * C_xyy +
        C_mixed_xzz * C_xyz + C_mixed_yzx * C_yxy + C_mixed_yzy * C_yyy + C_mixed_yzz * C_yyz +
        v89 + R_half_yz + R_half_zy - Real(0.5) * laplace_g_yz) * W2;
    const Real drive_yz = lapse * R_yz - DD_lapse_yz;
    const Real drive = v63 * drive_xy + v64 * drive_xz + v65 * drive_yz + drive_xx * g_up_xx +
        drive_yy * g_up_yy + drive_zz * g_up_zz;
    const Real v90 = Real(0.3333333333333333) * drive;
    const Real v91 = Real(2) * At_yy;
    const Real R = v63 * R_xy + v64 * R_xz + v65 * R_yz + R_xx * g_up_xx + R_yy * g_up_yy +
        R_zz * g_up_zz;
    const Real hamiltonian = Real(0.6666666666666666) * v69 + R - At_squared;
    const Real dxx_shift_x = gradient(1, 0, 0);
    const Real dyy_shift_x = gradient(1, 1, 1);
    const Real dzz_shift_x = gradient(1, 2, 2);
    const Real dxy_shift_x = gradient(1, 0, 1);
    const Real dxz_shift_x = gradient(1, 0, 2);
    const Real dyz_shift_x = gradient(1, 1, 2);
    const Real dx_K_hat = gradient(11, 0);
    const Real dx_Theta = gradient(18, 0);
    const Real dxy_shift_y = gradient(2, 0, 1);
    const Real dxz_shift_z = gradient(3, 0, 2);
    const Real v92 = Real(0.6666666666666666) * lapse;
    const Real Gamma_drive_x = Real(0.3333333333333333) * dxx_shift_x +
        Real(0.3333333333333333) * dxy_shift_y + Real(0.3333333333333333) * dxz_shift_z -
        (Real(2) * dx_K_hat + dx_Theta) * v92;
    const Real dy_K_hat = gradient(11, 1);
    const Real dy_Theta = gradient(18, 1);
    const Real dyy_shift_y = gradient(2, 1, 1);
    const Real dyz_shift_z = gradient(3, 1, 2);
    const Real Gamma_drive_y = Real(0.3333333333333333) * dxy_shift_x +
        Real(0.3333333333333333) * dyy_shift_y + Real(0.3333333333333333) * dyz_shift_z -
        (Real(2) * dy_K_hat + dy_Theta) * v92;
    const Real dz_K_hat = gradient(11, 2);
    const Real dz_Theta = gradient(18, 2);
    const Real dzz_shift_z = gradient(3, 2, 2);
    const Real dyz_shift_y = gradient(2, 1, 2);
    const Real Gamma_drive_z = Real(0.3333333333333333) * dxz_shift_x +
        Real(0.3333333333333333) * dyz_shift_y + Real(0.3333333333333333) * dzz_shift_z -
        (Real(2) * dz_K_hat + dz_Theta) * v92;
    const Real inverse = 1 / hugoniot::max(Real(0.0001), W);
    const Real dW_over_W_y = inverse * dy_W;
    const Real v93 = Real(3) * lapse;
    const Real pull_y = v93 * dW_over_W_y + dy_lapse;
    const Real dW_over_W_z = inverse * dz_W;
    const Real pull_z = v93 * dW_over_W_z + dz_lapse;
    const Real v94 = Real(2) * damping;
    const Real dW_over_W_x = inverse * dx_W;
    const Real pull_x = v93 * dW_over_W_x + dx_lapse;
    const Real v95 = Real(2) * pull_x;
    const Real v96 = Real(2) * At_up_xy;
    const Real v97 = Real(2) * At_up_xz;
    const Real v98 = Real(2) * At_up_yz;
    const Real dxx_shift_y = gradient(2, 0, 0);
    const Real dzz_shift_y = gradient(2, 2, 2);
    const Real dxz_shift_y = gradient(2, 0, 2);
    const Real dxx_shift_z = gradient(3, 0, 0);
    const Real dyy_shift_z = gradient(3, 1, 1);
    const Real dxy_shift_z = gradient(3, 0, 1);
    return {
        -K_hat * v1,
        Gamma_x * mu - shift_x * eta,
        Gamma_y * mu - shift_y * eta,
        Gamma_z * mu - shift_z * eta,
        Real(0.3333333333333333) * W * (lapse * K - div_shift),
        g_xx * v2 + v3 * dx_shift_y + v4 * dx_shift_z - At_xx * v1 - g_xx * v5,
        g_yy * v6 + v3 * dy_shift_x + v7 * dy_shift_z - At_yy * v1 - g_yy * v5,
        g_zz * v8 + v4 * dz_shift_x + v7 * dz_shift_y - At_zz * v1 - g_zz * v5,
        g_xx * dy_shift_x + g_xy * dx_shift_x + g_xy * dy_shift_y + g_xz * dy_shift_z +
            g_yy * dx_shift_y + g_yz * dx_shift_z - g_xy * v5 - lapse * v9,
        g_xy * dz_shift_x + g_xz * dy_shift_x + g_yy * dz_shift_y + g_yz * dy_shift_y +
            g_yz * dz_shift_z + g_zz * dy_shift_z - g_yz * v5 - lapse * v10,
        g_xx * dz_shift_x + g_xy * dz_shift_y + g_xz * dx_shift_x + g_xz * dz_shift_z +
            g_yz * dx_shift_y + g_zz * dx_shift_z - g_xz * v5 - lapse * v11,
        lapse * (Real(0.3333333333333333) * v69 + At_squared) + (Real(1) - kappa_2) * v70 -
            laplace_lapse,
        At_xx * v2 + lapse * (At_xx * K - v9 * At_mixed_yx - v11 * At_mixed_zx -
            v81 * At_mixed_xx) + v9 * dx_shift_y + v11 * dx_shift_z + drive_xx - At_xx * v5 -
            g_xx * v90,
        At_yy * v6 + lapse * (At_yy * K - v9 * At_mixed_xy - v10 * At_mixed_zy -
            v91 * At_mixed_yy) + v9 * dy_shift_x + v10 * dy_shift_z + drive_yy - At_yy * v5 -
            g_yy * v90,
        At_zz * v8 + lapse * (At_zz * K - v11 * At_mixed_xz - v10 * At_mixed_yz -
            Real(2) * At_zz * At_mixed_zz) + v11 * dz_shift_x + v10 * dz_shift_y + drive_zz -
            At_zz * v5 - g_zz * v90,
        At_xx * dy_shift_x + At_xy * dx_shift_x + At_xy * dy_shift_y + At_xz * dy_shift_z +
            At_yy * dx_shift_y + At_yz * dx_shift_z + lapse * (At_xy * K - v9 * At_mixed_yy -
            v11 * At_mixed_zy - v81 * At_mixed_xy) + drive_xy - At_xy * v5 - g_xy * v90,
        At_xy * dz_shift_x + At_xz * dy_shift_x + At_yy * dz_shift_y + At_yz * dy_shift_y +
            At_yz * dz_shift_z + At_zz * dy_shift_z + lapse * (At_yz * K - v9 * At_mixed_xz -
            v10 * At_mixed_zz - v91 * At_mixed_yz) + drive_yz - At_yz * v5 - g_yz * v90,
        At_xx * dz_shift_x + At_xy * dz_shift_y + At_xz * dx_shift_x + At_xz * dz_shift_z +
            At_yz * dx_shift_y + At_zz * dx_shift_z + lapse * (At_xz * K - v9 * At_mixed_yz -
            v11 * At_mixed_zz - v81 * At_mixed_xz) + drive_xz - At_xz * v5 - g_xz * v90,
        Real(0.5) * lapse * hamiltonian - (Real(2) + kappa_2) * v70,
        (v96 * C_xxy + v97 * C_xxz + v98 * C_xyz + At_up_xx * C_xxx + At_up_yy * C_xyy +
            At_up_zz * C_xzz) * v1 + v63 * dxy_shift_x + v64 * dxz_shift_x + v65 * dyz_shift_x +
            v5 * C_contracted_x + dxx_shift_x * g_up_xx + dyy_shift_x * g_up_yy +
            dzz_shift_x * g_up_zz + Gamma_drive_x * g_up_xx + Gamma_drive_y * g_up_xy +
            Gamma_drive_z * g_up_xz - (Gamma_x - C_contracted_x) * v94 - v95 * At_up_xx -
            v96 * pull_y - v97 * pull_z - dx_shift_x * C_contracted_x -
            dy_shift_x * C_contracted_y - dz_shift_x * C_contracted_z,
        (v96 * C_yxy + v97 * C_yxz + v98 * C_yyz + At_up_xx * C_yxx + At_up_yy * C_yyy +
            At_up_zz * C_yzz) * v1 + v63 * dxy_shift_y + v64 * dxz_shift_y + v65 * dyz_shift_y +
            v5 * C_contracted_y + dxx_shift_y * g_up_xx + dyy_shift_y * g_up_yy +
            dzz_shift_y * g_up_zz + Gamma_drive_x * g_up_xy + Gamma_drive_y * g_up_yy +
            Gamma_drive_z * g_up_yz - (Gamma_y - C_contracted_y) * v94 - v95 * At_up_xy -
            v98 * pull_z - dx_shift_y * C_contracted_x - dy_shift_y * C_contracted_y -
            dz_shift_y * C_contracted_z - Real(2) * At_up_yy * pull_y,
        (v96 * C_zxy + v97 * C_zxz + v98 * C_zyz + At_up_xx * C_zxx + At_up_yy * C_zyy +
            At_up_zz * C_zzz) * v1 + v63 * dxy_shift_z + v64 * dxz_shift_z + v65 * dyz_shift_z +
            v5 * C_contracted_z + dxx_shift_z * g_up_xx + dyy_shift_z * g_up_yy +
            dzz_shift_z * g_up_zz + Gamma_drive_x * g_up_xz + Gamma_drive_y * g_up_yz +
            Gamma_drive_z * g_up_zz - (Gamma_z - C_contracted_z) * v94 - v95 * At_up_xz -
            v98 * pull_y - dx_shift_z * C_contracted_x - dy_shift_z * C_contracted_y -
            dz_shift_z * C_contracted_z - Real(2) * At_up_zz * pull_z,
    };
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
    const Real sqrt_mu = sqrt(mu);
    const Real v1 = Real(0.6666666666666666) * Real(1.7320508075688772) * sqrt_mu;
    return {
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(0),
        Real(1.4142135623730951),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        Real(1),
        v1,
        v1,
        v1,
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
    const Real x = position[0];
    const Real y = position[1];
    const Real z = position[2];
    const Real K = K_hat + Real(2) * Theta;
    const Real cofactor_g_xx = g_yy * g_zz - g_yz * g_yz;
    const Real cofactor_g_xy = g_xz * g_yz - g_xy * g_zz;
    const Real cofactor_g_xz = g_xy * g_yz - g_xz * g_yy;
    const Real det_g = g_xx * cofactor_g_xx + g_xy * cofactor_g_xy + g_xz * cofactor_g_xz;
    const Real inverse_det_g = 1 / det_g;
    const Real g_up_xx = inverse_det_g * cofactor_g_xx;
    const Real g_up_xy = inverse_det_g * cofactor_g_xy;
    const Real g_up_xz = inverse_det_g * cofactor_g_xz;
    const Real v1 = At_xy * g_up_xy;
    const Real v2 = At_xz * g_up_xz;
    const Real At_mixed_xx = At_xx * g_up_xx + v1 + v2;
    const Real At_mixed_xy = At_xy * g_up_xx + At_yy * g_up_xy + At_yz * g_up_xz;
    const Real At_mixed_xz = At_xz * g_up_xx + At_yz * g_up_xy + At_zz * g_up_xz;
    const Real At_up_xx = At_mixed_xx * g_up_xx + At_mixed_xy * g_up_xy + At_mixed_xz * g_up_xz;
    const Real cofactor_g_yy = g_xx * g_zz - g_xz * g_xz;
    const Real g_up_yy = inverse_det_g * cofactor_g_yy;
    const Real cofactor_g_yz = g_xy * g_xz - g_xx * g_yz;
    const Real g_up_yz = inverse_det_g * cofactor_g_yz;
    const Real At_mixed_yx = At_xx * g_up_xy + At_xy * g_up_yy + At_xz * g_up_yz;
    const Real v3 = At_yz * g_up_yz;
    const Real At_mixed_yy = At_yy * g_up_yy + v1 + v3;
    const Real At_mixed_yz = At_xz * g_up_xy + At_yz * g_up_yy + At_zz * g_up_yz;
    const Real At_up_yy = At_mixed_yx * g_up_xy + At_mixed_yy * g_up_yy + At_mixed_yz * g_up_yz;
    const Real cofactor_g_zz = g_xx * g_yy - g_xy * g_xy;
    const Real g_up_zz = inverse_det_g * cofactor_g_zz;
    const Real At_mixed_zx = At_xx * g_up_xz + At_xy * g_up_yz + At_xz * g_up_zz;
    const Real At_mixed_zy = At_xy * g_up_xz + At_yy * g_up_yz + At_yz * g_up_zz;
    const Real At_mixed_zz = At_zz * g_up_zz + v2 + v3;
    const Real At_up_zz = At_mixed_zx * g_up_xz + At_mixed_zy * g_up_yz + At_mixed_zz * g_up_zz;
    const Real At_up_xy = At_mixed_xx * g_up_xy + At_mixed_xy * g_up_yy + At_mixed_xz * g_up_yz;
    const Real At_up_xz = At_mixed_xx * g_up_xz + At_mixed_xy * g_up_yz + At_mixed_xz * g_up_zz;
    const Real At_up_yz = At_mixed_yx * g_up_xz + At_mixed_yy * g_up_yz + At_mixed_yz * g_up_zz;
    const Real At_squared = At_xx * At_up_xx + At_yy * At_up_yy + At_zz * At_up_zz +
        Real(2) * At_xy * At_up_xy + Real(2) * At_xz * At_up_xz + Real(2) * At_yz * At_up_yz;
    const Real dx_g_xy = gradient(8, 0);
    const Real dy_g_xx = gradient(5, 1);
    const Real v4 = Real(0.5) * dy_g_xx;
    const Real C_low_yxx = dx_g_xy - v4;
    const Real dx_g_xz = gradient(10, 0);
    const Real dz_g_xx = gradient(5, 2);
    const Real v5 = Real(0.5) * dz_g_xx;
    const Real C_low_zxx = dx_g_xz - v5;
    const Real dx_g_xx = gradient(5, 0);
    const Real C_low_xxx = Real(0.5) * dx_g_xx;
    const Real v6 = C_low_xxx * g_up_xy;
    const Real C_yxx = C_low_yxx * g_up_yy + C_low_zxx * g_up_yz + v6;
    const Real v7 = C_low_xxx * g_up_xz;
    const Real C_zxx = C_low_yxx * g_up_yz + C_low_zxx * g_up_zz + v7;
    const Real C_low_xxy = v4;
    const Real v8 = C_low_xxy * g_up_xy;
    const Real dx_g_yy = gradient(6, 0);
    const Real v9 = Real(0.5) * dx_g_yy;
    const Real C_low_yxy = v9;
    const Real v10 = C_low_yxy * g_up_yy;
    const Real dx_g_yz = gradient(9, 0);
    const Real v11 = Real(0.5) * dx_g_yz;
    const Real dy_g_xz = gradient(10, 1);
    const Real v12 = Real(0.5) * dy_g_xz;
    const Real dz_g_xy = gradient(8, 2);
    const Real v13 = Real(0.5) * dz_g_xy;
    const Real C_low_zxy = v11 + v12 - v13;
    const Real v14 = C_low_zxy * g_up_yz;
    const Real C_yxy = v8 + v10 + v14;
    const Real v15 = C_low_xxy * g_up_xz;
    const Real v16 = C_low_yxy * g_up_yz;
    const Real C_zxy = C_low_zxy * g_up_zz + v15 + v16;
    const Real C_low_yxz = v11 + v13 - v12;
    const Real C_low_xxz = v5;
    const Real v17 = C_low_xxz * g_up_xy;
    const Real dx_g_zz = gradient(7, 0);
    const Real v18 = Real(0.5) * dx_g_zz;
    const Real C_low_zxz = v18;
    const Real v19 = C_low_zxz * g_up_yz;
    const Real C_yxz = C_low_yxz * g_up_yy + v17 + v19;
    const Real v20 = C_low_xxz * g_up_xz;
    const Real v21 = C_low_yxz * g_up_yz;
    const Real v22 = C_low_zxz * g_up_zz;
    const Real C_zxz = v20 + v21 + v22;
    const Real dx_W = gradient(4, 0);
    const Real dy_W = gradient(4, 1);
    const Real dz_W = gradient(4, 2);
    const Real dxx_W = gradient(4, 0, 0);
    const Real v23 = C_low_xxx * g_up_xx;
    const Real v24 = C_low_yxx * g_up_xy;
    const Real v25 = C_low_zxx * g_up_xz;
    const Real C_xxx = v23 + v24 + v25;
    const Real DDW_xx = dxx_W - dx_W * C_xxx - dy_W * C_yxx - dz_W * C_zxx;
    const Real dW_up_x = dx_W * g_up_xx + dy_W * g_up_xy + dz_W * g_up_xz;
    const Real dW_up_y = dx_W * g_up_xy + dy_W * g_up_yy + dz_W * g_up_yz;
    const Real dW_up_z = dx_W * g_up_xz + dy_W * g_up_yz + dz_W * g_up_zz;
    const Real dyy_W = gradient(4, 1, 1);
    const Real dy_g_xy = gradient(8, 1);
    const Real C_low_xyy = dy_g_xy - v9;
    const Real dy_g_yz = gradient(9, 1);
    const Real dz_g_yy = gradient(6, 2);
    const Real v26 = Real(0.5) * dz_g_yy;
    const Real C_low_zyy = dy_g_yz - v26;
    const Real dy_g_yy = gradient(6, 1);
    const Real C_low_yyy = Real(0.5) * dy_g_yy;
    const Real v27 = C_low_yyy * g_up_xy;
    const Real C_xyy = C_low_xyy * g_up_xx + C_low_zyy * g_up_xz + v27;
    const Real v28 = C_low_xyy * g_up_xy;
    const Real v29 = C_low_yyy * g_up_yy;
    const Real v30 = C_low_zyy * g_up_yz;
    const Real C_yyy = v28 + v29 + v30;
    const Real v31 = C_low_yyy * g_up_yz;
    const Real C_zyy = C_low_xyy * g_up_xz + C_low_zyy * g_up_zz + v31;
    const Real DDW_yy = dyy_W - dx_W * C_xyy - dy_W * C_yyy - dz_W * C_zyy;
    const Real dzz_W = gradient(4, 2, 2);
    const Real dz_g_xz = gradient(10, 2);
    const Real C_low_xzz = dz_g_xz - v18;
    const Real dz_g_yz = gradient(9, 2);
    const Real dy_g_zz = gradient(7, 1);
    const Real v32 = Real(0.5) * dy_g_zz;
    const Real C_low_yzz = dz_g_yz - v32;
    const Real dz_g_zz = gradient(7, 2);
    const Real C_low_zzz = Real(0.5) * dz_g_zz;
    const Real v33 = C_low_zzz * g_up_xz;
    const Real C_xzz = C_low_xzz * g_up_xx + C_low_yzz * g_up_xy + v33;
    const Real v34 = C_low_zzz * g_up_yz;
    const Real C_yzz = C_low_xzz * g_up_xy + C_low_yzz * g_up_yy + v34;
    const Real v35 = C_low_xzz * g_up_xz;
    const Real v36 = C_low_yzz * g_up_yz;
    const Real v37 = C_low_zzz * g_up_zz;
    const Real C_zzz = v35 + v36 + v37;
    const Real DDW_zz = dzz_W - dx_W * C_xzz - dy_W * C_yzz - dz_W * C_zzz;
    const Real dxy_W = gradient(4, 0, 1);
    const Real v38 = C_low_xxy * g_up_xx;
    const Real v39 = C_low_yxy * g_up_xy;
    const Real v40 = C_low_zxy * g_up_xz;
    const Real C_xxy = v38 + v39 + v40;
    const Real DDW_xy = dxy_W - dx_W * C_xxy - dy_W * C_yxy - dz_W * C_zxy;
    const Real dxz_W = gradient(4, 0, 2);
    const Real v41 = C_low_xxz * g_up_xx;
    const Real v42 = C_low_yxz * g_up_xy;
    const Real v43 = C_low_zxz * g_up_xz;
    const Real C_xxz = v41 + v42 + v43;
    const Real DDW_xz = dxz_W - dx_W * C_xxz - dy_W * C_yxz - dz_W * C_zxz;
    const Real dyz_W = gradient(4, 1, 2);
    const Real C_low_xyz = v12 + v13 - v11;
    const Real C_low_yyz = v26;
    const Real v44 = C_low_yyz * g_up_xy;
    const Real C_low_zyz = v32;
    const Real v45 = C_low_zyz * g_up_xz;
    const Real C_xyz = C_low_xyz * g_up_xx + v44 + v45;
    const Real v46 = C_low_xyz * g_up_xy;
    const Real v47 = C_low_yyz * g_up_yy;
    const Real v48 = C_low_zyz * g_up_yz;
    const Real C_yyz = v46 + v47 + v48;
    const Real v49 = C_low_xyz * g_up_xz;
    const Real v50 = C_low_yyz * g_up_yz;
    const Real v51 = C_low_zyz * g_up_zz;
    const Real C_zyz = v49 + v50 + v51;
    const Real DDW_yz = dyz_W - dx_W * C_xyz - dy_W * C_yyz - dz_W * C_zyz;
    const Real v52 = Real(2) * g_up_xy;
    const Real v53 = Real(2) * g_up_xz;
    const Real v54 = Real(2) * g_up_yz;
    const Real DDW_ = v52 * DDW_xy + v53 * DDW_xz + v54 * DDW_yz + DDW_xx * g_up_xx +
        DDW_yy * g_up_yy + DDW_zz * g_up_zz;
    const Real v55 = Real(2) * dx_W;
    const Real v56 = Real(2) * dy_W;
    const Real v57 = Real(2) * dz_W;
    const Real R_W_ = W * DDW_ - v55 * dW_up_x - v56 * dW_up_y - v57 * dW_up_z;
    const Real dx_Gamma_x = gradient(19, 0);
    const Real dx_Gamma_y = gradient(20, 0);
    const Real dx_Gamma_z = gradient(21, 0);
    const Real C_mixed_xyx = v38 + v28 + v49;
    const Real v58 = C_low_xyz * g_up_yz;
    const Real C_mixed_xyy = C_low_xyy * g_up_yy + v8 + v58;
    const Real C_mixed_xyz = C_low_xyy * g_up_yz + C_low_xyz * g_up_zz + v15;
    const Real C_mixed_xzx = v41 + v35 + v46;
    const Real C_mixed_xzy = C_low_xyz * g_up_yy + C_low_xzz * g_up_yz + v17;
    const Real C_mixed_xzz = C_low_xzz * g_up_zz + v20 + v58;
    const Real v59 = Real(0.5) * g_xx;
    const Real v60 = Real(0.5) * g_xy;
    const Real v61 = Real(0.5) * g_xz;
    const Real C_contracted_x = v52 * C_xxy + v53 * C_xxz + v54 * C_xyz + C_xxx * g_up_xx +
        C_xyy * g_up_yy + C_xzz * g_up_zz;
    const Real v62 = Real(0.5) * C_contracted_x;
    const Real C_contracted_y = v52 * C_yxy + v53 * C_yxz + v54 * C_yyz + C_yxx * g_up_xx +
        C_yyy * g_up_yy + C_yzz * g_up_zz;
    const Real v63 = Real(0.5) * C_contracted_y;
    const Real C_contracted_z = v52 * C_zxy + v53 * C_zxz + v54 * C_zyz + C_zxx * g_up_xx +
        C_zyy * g_up_yy + C_zzz * g_up_zz;
    const Real v64 = Real(0.5) * C_contracted_z;
    const Real C_mixed_xxx = v23 + v8 + v20;
    const Real C_mixed_xxy = C_low_xxy * g_up_yy + C_low_xxz * g_up_yz + v6;
    const Real C_mixed_xxz = C_low_xxy * g_up_yz + C_low_xxz * g_up_zz + v7;
    const Real v65 = C_mixed_xxx * C_xxx + C_mixed_xxy * C_xxy + C_mixed_xxz * C_xxz;
    const Real R_half_xx = v59 * dx_Gamma_x + v60 * dx_Gamma_y + v61 * dx_Gamma_z +
        v62 * C_low_xxx + v63 * C_low_xxy + v64 * C_low_xxz + C_mixed_xyx * C_yxx +
        C_mixed_xyy * C_yxy + C_mixed_xyz * C_yxz + C_mixed_xzx * C_zxx + C_mixed_xzy * C_zxy +
        C_mixed_xzz * C_zxz + v65;
    const Real dxx_g_xx = gradient(5, 0, 0);
    const Real dyy_g_xx = gradient(5, 1, 1);
    const Real dzz_g_xx = gradient(5, 2, 2);
    const Real dxy_g_xx = gradient(5, 0, 1);
    const Real dxz_g_xx = gradient(5, 0, 2);
    const Real dyz_g_xx = gradient(5, 1, 2);
    const Real laplace_g_xx = v52 * dxy_g_xx + v53 * dxz_g_xx + v54 * dyz_g_xx +
        dxx_g_xx * g_up_xx + dyy_g_xx * g_up_yy + dzz_g_xx * g_up_zz;
    const Real v66 = C_low_yxz * g_up_xz;
    const Real C_mixed_yxx = C_low_yxx * g_up_xx + v39 + v66;
    const Real C_mixed_yxy = v24 + v10 + v21;
    const Real C_mixed_yxz = C_low_yxx * g_up_xz + C_low_yxz * g_up_zz + v16;
    const Real v67 = C_low_zxy * g_up_xy;
    const Real C_mixed_zxx = C_low_zxx * g_up_xx + v43 + v67;
    const Real C_mixed_zxy = C_low_zxx * g_up_xy + C_low_zxy * g_up_yy + v19;
    const Real C_mixed_zxz = v25 + v14 + v22;
    const Real W2 = W * W;
    const Real R_xx = W * DDW_xx + g_xx * R_W_ + (Real(2) * R_half_xx + C_mixed_yxx * C_yxx +
        C_mixed_yxy * C_yxy + C_mixed_yxz * C_yxz + C_mixed_zxx * C_zxx + C_mixed_zxy * C_zxy +
        C_mixed_zxz * C_zxz + v65 - Real(0.5) * laplace_g_xx) * W2;
    const Real dy_Gamma_x = gradient(19, 1);
    const Real dy_Gamma_y = gradient(20, 1);
    const Real dy_Gamma_z = gradient(21, 1);
    const Real C_mixed_yzx = C_low_yxz * g_up_xx + C_low_yzz * g_up_xz + v44;
    const Real C_mixed_yzy = v42 + v36 + v47;
    const Real C_mixed_yzz = C_low_yzz * g_up_zz + v50 + v66;
    const Real v68 = Real(0.5) * g_yy;
    const Real v69 = Real(0.5) * g_yz;
    const Real C_mixed_yyx = C_low_yxy * g_up_xx + C_low_yyz * g_up_xz + v27;
    const Real C_mixed_yyy = v39 + v29 + v50;
    const Real C_mixed_yyz = C_low_yxy * g_up_xz + C_low_yyz * g_up_zz + v31;
    const Real v70 = C_mixed_yyx * C_yxy + C_mixed_yyy * C_yyy + C_mixed_yyz * C_yyz;
    const Real R_half_yy = v60 * dy_Gamma_x + v62 * C_low_yxy + v63 * C_low_yyy + v64 * C_low_yyz +
        v68 * dy_Gamma_y + v69 * dy_Gamma_z + C_mixed_yxx * C_xxy + C_mixed_yxy * C_xyy +
        C_mixed_yxz * C_xyz + C_mixed_yzx * C_zxy + C_mixed_yzy * C_zyy + C_mixed_yzz * C_zyz + v70;
    const Real dxx_g_yy = gradient(6, 0, 0);
    const Real dyy_g_yy = gradient(6, 1, 1);
    const Real dzz_g_yy = gradient(6, 2, 2);
    const Real dxy_g_yy = gradient(6, 0, 1);
    const Real dxz_g_yy = gradient(6, 0, 2);
    const Real dyz_g_yy = gradient(6, 1, 2);
    const Real laplace_g_yy = v52 * dxy_g_yy + v53 * dxz_g_yy + v54 * dyz_g_yy +
        dxx_g_yy * g_up_xx + dyy_g_yy * g_up_yy + dzz_g_yy * g_up_zz;
    const Real C_mixed_zyx = C_low_zxy * g_up_xx + C_low_zyy * g_up_xy + v45;
    const Real C_mixed_zyy = C_low_zyy * g_up_yy + v48 + v67;
    const Real C_mixed_zyz = v40 + v30 + v51;
    const Real R_yy = W * DDW_yy + g_yy * R_W_ + (Real(2) * R_half_yy + C_mixed_xyx * C_xxy +
        C_mixed_xyy * C_xyy + C_mixed_xyz * C_xyz + C_mixed_zyx * C_zxy + C_mixed_zyy * C_zyy +
        C_mixed_zyz * C_zyz + v70 - Real(0.5) * laplace_g_yy) * W2;
    const Real dz_Gamma_x = gradient(19, 2);
    const Real dz_Gamma_y = gradient(20, 2);
    const Real dz_Gamma_z = gradient(21, 2);
    const Real v71 = Real(0.5) * g_zz;
    const Real C_mixed_zzx = C_low_zxz * g_up_xx + C_low_zyz * g_up_xy + v33;
    const Real C_mixed_zzy = C_low_zxz * g_up_xy + C_low_zyz * g_up_yy + v34;
    const Real C_mixed_zzz = v43 + v37 + v48;
    const Real v72 = C_mixed_zzx * C_zxz + C_mixed_zzy * C_zyz + C_mixed_zzz * C_zzz;
    const Real R_half_zz = v61 * dz_Gamma_x + v62 * C_low_zxz + v63 * C_low_zyz + v64 * C_low_zzz +
        v69 * dz_Gamma_y + v71 * dz_Gamma_z + C_mixed_zxx * C_xxz + C_mixed_zxy * C_xyz +
        C_mixed_zxz * C_xzz + C_mixed_zyx * C_yxz + C_mixed_zyy * C_yyz + C_mixed_zyz * C_yzz + v72;
    const Real dxx_g_zz = gradient(7, 0, 0);
    const Real dyy_g_zz = gradient(7, 1, 1);
    const Real dzz_g_zz = gradient(7, 2, 2);
    const Real dxy_g_zz = gradient(7, 0, 1);
    const Real dxz_g_zz = gradient(7, 0, 2);
    const Real dyz_g_zz = gradient(7, 1, 2);
    const Real laplace_g_zz = v52 * dxy_g_zz + v53 * dxz_g_zz + v54 * dyz_g_zz +
        dxx_g_zz * g_up_xx + dyy_g_zz * g_up_yy + dzz_g_zz * g_up_zz;
    const Real R_zz = W * DDW_zz + g_zz * R_W_ + (Real(2) * R_half_zz + C_mixed_xzx * C_xxz +
        C_mixed_xzy * C_xyz + C_mixed_xzz * C_xzz + C_mixed_yzx * C_yxz + C_mixed_yzy * C_yyz +
        C_mixed_yzz * C_yzz + v72 - Real(0.5) * laplace_g_zz) * W2;
    const Real dxx_g_xy = gradient(8, 0, 0);
    const Real dyy_g_xy = gradient(8, 1, 1);
    const Real dzz_g_xy = gradient(8, 2, 2);
    const Real dxy_g_xy = gradient(8, 0, 1);
    const Real dxz_g_xy = gradient(8, 0, 2);
    const Real dyz_g_xy = gradient(8, 1, 2);
    const Real laplace_g_xy = v52 * dxy_g_xy + v53 * dxz_g_xy + v54 * dyz_g_xy +
        dxx_g_xy * g_up_xx + dyy_g_xy * g_up_yy + dzz_g_xy * g_up_zz;
    const Real v73 = C_mixed_yyx * C_yxx + C_mixed_yyy * C_yxy + C_mixed_yyz * C_yxz;
    const Real R_half_xy = v59 * dy_Gamma_x + v60 * dy_Gamma_y + v61 * dy_Gamma_z +
        v62 * C_low_xxy + v63 * C_low_xyy + v64 * C_low_xyz + C_mixed_yxx * C_xxx +
        C_mixed_yxy * C_xxy + C_mixed_yxz * C_xxz + C_mixed_yzx * C_zxx + C_mixed_yzy * C_zxy +
        C_mixed_yzz * C_zxz + v73;
    const Real R_half_yx = v60 * dx_Gamma_x + v62 * C_low_yxx + v63 * C_low_yxy + v64 * C_low_yxz +
        v68 * dx_Gamma_y + v69 * dx_Gamma_z + C_mixed_xxx * C_xxy + C_mixed_xxy * C_xyy +
        C_mixed_xxz * C_xyz + C_mixed_xyx * C_yxy + C_mixed_xyy * C_yyy + C_mixed_xyz * C_yyz +
        C_mixed_xzx * C_zxy + C_mixed_xzy * C_zyy + C_mixed_xzz * C_zyz;
    const Real R_xy = W * DDW_xy + g_xy * R_W_ + (C_mixed_xyx * C_xxx + C_mixed_xyy * C_xxy +
        C_mixed_xyz * C_xxz + C_mixed_zyx * C_zxx + C_mixed_zyy * C_zxy + C_mixed_zyz * C_zxz +
        v73 + R_half_xy + R_half_yx - Real(0.5) * laplace_g_xy) * W2;
    const Real dxx_g_xz = gradient(10, 0, 0);
    const Real dyy_g_xz = gradient(10, 1, 1);
    const Real dzz_g_xz = gradient(10, 2, 2);
    const Real dxy_g_xz = gradient(10, 0, 1);
    const Real dxz_g_xz = gradient(10, 0, 2);
    const Real dyz_g_xz = gradient(10, 1, 2);
    const Real laplace_g_xz = v52 * dxy_g_xz + v53 * dxz_g_xz + v54 * dyz_g_xz +
        dxx_g_xz * g_up_xx + dyy_g_xz * g_up_yy + dzz_g_xz * g_up_zz;
    const Real v74 = C_mixed_zzx * C_zxx + C_mixed_zzy * C_zxy + C_mixed_zzz * C_zxz;
    const Real R_half_xz = v59 * dz_Gamma_x + v60 * dz_Gamma_y + v61 * dz_Gamma_z +
        v62 * C_low_xxz + v63 * C_low_xyz + v64 * C_low_xzz + C_mixed_zxx * C_xxx +
        C_mixed_zxy * C_xxy + C_mixed_zxz * C_xxz + C_mixed_zyx * C_yxx + C_mixed_zyy * C_yxy +
        C_mixed_zyz * C_yxz + v74;
    const Real R_half_zx = v61 * dx_Gamma_x + v62 * C_low_zxx + v63 * C_low_zxy + v64 * C_low_zxz +
        v69 * dx_Gamma_y + v71 * dx_Gamma_z + C_mixed_xxx * C_xxz + C_mixed_xxy * C_xyz +
        C_mixed_xxz * C_xzz + C_mixed_xyx * C_yxz + C_mixed_xyy * C_yyz + C_mixed_xyz * C_yzz +
        C_mixed_xzx * C_zxz + C_mixed_xzy * C_zyz + C_mixed_xzz * C_zzz;
    const Real R_xz = W * DDW_xz + g_xz * R_W_ + (C_mixed_xzx * C_xxx + C_mixed_xzy * C_xxy +
        C_mixed_xzz * C_xxz + C_mixed_yzx * C_yxx + C_mixed_yzy * C_yxy + C_mixed_yzz * C_yxz +
        v74 + R_half_xz + R_half_zx - Real(0.5) * laplace_g_xz) * W2;
    const Real dxx_g_yz = gradient(9, 0, 0);
    const Real dyy_g_yz = gradient(9, 1, 1);
    const Real dzz_g_yz = gradient(9, 2, 2);
    const Real dxy_g_yz = gradient(9, 0, 1);
    const Real dxz_g_yz = gradient(9, 0, 2);
    const Real dyz_g_yz = gradient(9, 1, 2);
    const Real laplace_g_yz = v52 * dxy_g_yz + v53 * dxz_g_yz + v54 * dyz_g_yz +
        dxx_g_yz * g_up_xx + dyy_g_yz * g_up_yy + dzz_g_yz * g_up_zz;
    const Real v75 = C_mixed_zzx * C_zxy + C_mixed_zzy * C_zyy + C_mixed_zzz * C_zyz;
    const Real R_half_yz = v60 * dz_Gamma_x + v62 * C_low_yxz + v63 * C_low_yyz + v64 * C_low_yzz +
        v68 * dz_Gamma_y + v69 * dz_Gamma_z + C_mixed_zxx * C_xxy + C_mixed_zxy * C_xyy +
        C_mixed_zxz * C_xyz + C_mixed_zyx * C_yxy + C_mixed_zyy * C_yyy + C_mixed_zyz * C_yyz + v75;
    const Real R_half_zy = v61 * dy_Gamma_x + v62 * C_low_zxy + v63 * C_low_zyy + v64 * C_low_zyz +
        v69 * dy_Gamma_y + v71 * dy_Gamma_z + C_mixed_yxx * C_xxz + C_mixed_yxy * C_xyz +
        C_mixed_yxz * C_xzz + C_mixed_yyx * C_yxz + C_mixed_yyy * C_yyz + C_mixed_yyz * C_yzz +
        C_mixed_yzx * C_zxz + C_mixed_yzy * C_zyz + C_mixed_yzz * C_zzz;
    const Real R_yz = W * DDW_yz + g_yz * R_W_ + (C_mixed_xzx * C_xxy + C_mixed_xzy * C_xyy +
        C_mixed_xzz * C_xyz + C_mixed_yzx * C_yxy + C_mixed_yzy * C_yyy + C_mixed_yzz * C_yyz +
        v75 + R_half_yz + R_half_zy - Real(0.5) * laplace_g_yz) * W2;
    const Real R = v52 * R_xy + v53 * R_xz + v54 * R_yz + R_xx * g_up_xx + R_yy * g_up_yy +
        R_zz * g_up_zz;
    const Real hamiltonian = Real(0.6666666666666666) * K * K + R - At_squared;
    const Real dx_At_xx = gradient(12, 0);
    const Real dx_At_xy = gradient(15, 0);
    const Real dx_At_xz = gradient(17, 0);
    const Real dy_At_xx = gradient(12, 1);
    const Real dy_At_xy = gradient(15, 1);
    const Real dy_At_xz = gradient(17, 1);
    const Real dz_At_xx = gradient(12, 2);
    const Real dz_At_xy = gradient(15, 2);
    const Real dz_At_xz = gradient(17, 2);
    const Real dx_K_hat = gradient(11, 0);
    const Real dx_Theta = gradient(18, 0);
    const Real dx_K = Real(2) * dx_Theta + dx_K_hat;
    const Real inverse = 1 / hugoniot::max(Real(0.0001), W);
    const Real dW_over_W_x = inverse * dx_W;
    const Real v76 = Real(3) * dW_over_W_x;
    const Real dW_over_W_y = inverse * dy_W;
    const Real v77 = Real(3) * dW_over_W_y;
    const Real dW_over_W_z = inverse * dz_W;
    const Real v78 = Real(3) * dW_over_W_z;
    const Real dx_At_yy = gradient(13, 0);
    const Real dx_At_yz = gradient(16, 0);
    const Real dy_At_yy = gradient(13, 1);
    const Real dy_At_yz = gradient(16, 1);
    const Real dz_At_yy = gradient(13, 2);
    const Real dz_At_yz = gradient(16, 2);
    const Real dy_K_hat = gradient(11, 1);
    const Real dy_Theta = gradient(18, 1);
    const Real dy_K = Real(2) * dy_Theta + dy_K_hat;
    const Real dx_At_zz = gradient(14, 0);
    const Real dy_At_zz = gradient(14, 1);
    const Real dz_At_zz = gradient(14, 2);
    const Real dz_K_hat = gradient(11, 2);
    const Real dz_Theta = gradient(18, 2);
    const Real dz_K = Real(2) * dz_Theta + dz_K_hat;
    const Real v79 = g_xy * y;
    const Real square_phi = x * (g_yy * x - v79) - y * (g_xy * x - g_xx * y);
    const Real v80 = Real(1e-30) + square_phi;
    const Real sqrt_ = sqrt(v80);
    const Real inverse_2 = 1 / v80;
    const Real v81 = inverse_2 * sqrt_;
    const Real e_phi_x = -y * v81;
    const Real along_theta_x = x * z;
    const Real along_theta_y = y * z;
    const Real along_theta_z = -x * x - y * y;
    const Real lowered_theta_x = g_xx * along_theta_x + g_xy * along_theta_y + g_xz * along_theta_z;
    const Real e_phi_y = x * v81;
    const Real lowered_theta_y = g_xy * along_theta_x + g_yy * along_theta_y + g_yz * along_theta_z;
    const Real share = e_phi_x * lowered_theta_x + e_phi_y * lowered_theta_y;
    const Real v82 = g_xz * z;
    const Real lowered_r_x = g_xx * x + v79 + v82;
    const Real v83 = g_yz * z;
    const Real lowered_r_y = g_xy * x + g_yy * y + v83;
    const Real share_2 = e_phi_x * lowered_r_x + e_phi_y * lowered_r_y;
    const Real across_r_x = x - e_phi_x * share_2;
    const Real across_r_y = y - e_phi_y * share_2;
    const Real square_r = z * (g_xz * across_r_x + g_yz * across_r_y + g_zz * z) +
        (g_xx * across_r_x + g_xy * across_r_y + v82) * across_r_x + (g_xy * across_r_x +
        g_yy * across_r_y + v83) * across_r_y;
    const Real v84 = Real(1e-30) + square_r;
    const Real sqrt__2 = sqrt(v84);
    const Real inverse_3 = 1 / v84;
    const Real v85 = inverse_3 * sqrt__2;
    const Real e_r_x = v85 * across_r_x;
    const Real e_r_y = v85 * across_r_y;
    const Real e_r_z = z * v85;
    const Real lowered_theta_z = g_xz * along_theta_x + g_yz * along_theta_y + g_zz * along_theta_z;
    const Real share_3 = e_r_x * lowered_theta_x + e_r_y * lowered_theta_y +
        e_r_z * lowered_theta_z;
    const Real across_theta_x = along_theta_x - e_phi_x * share - e_r_x * share_3;
    const Real across_theta_y = along_theta_y - e_phi_y * share - e_r_y * share_3;
    const Real across_theta_z = along_theta_z - e_r_z * share_3;
    const Real square_theta = (g_xx * across_theta_x + g_xy * across_theta_y +
        g_xz * across_theta_z) * across_theta_x + (g_xy * across_theta_x + g_yy * across_theta_y +
        g_yz * across_theta_z) * across_theta_y + (g_xz * across_theta_x + g_yz * across_theta_y +
        g_zz * across_theta_z) * across_theta_z;
    const Real v86 = Real(1e-30) + square_theta;
    const Real sqrt__3 = sqrt(v86);
    const Real inverse_4 = 1 / v86;
    const Real v87 = inverse_4 * sqrt__3;
    const Real e_theta_x = v87 * across_theta_x;
    const Real e_theta_y = v87 * across_theta_y;
    const Real e_theta_z = v87 * across_theta_z;
    const Real v88 = Real(0.3333333333333333) * K;
    const Real k_xz = At_xz + g_xz * v88;
    const Real k_yz = At_yz + g_yz * v88;
    const Real k_zz = At_zz + g_zz * v88;
    const Real k_xx = At_xx + g_xx * v88;
    const Real v89 = Real(0.3333333333333333) * g_xy;
    const Real k_xy = At_xy + v89 * K;
    const Real v90 = g_up_xy * k_xy;
    const Real v91 = g_up_xz * k_xz;
    const Real k_mixed_xx = g_up_xx * k_xx + v90 + v91;
    const Real k_yy = At_yy + g_yy * v88;
    const Real k_mixed_yx = g_up_xx * k_xy + g_up_xy * k_yy + g_up_xz * k_yz;
    const Real k_mixed_zx = g_up_xx * k_xz + g_up_xy * k_yz + g_up_xz * k_zz;
    const Real C_physical_xxx = W * C_xxx + g_xx * dW_up_x - v55;
    const Real v92 = -dy_W;
    const Real C_physical_xxy = W * C_xxy + g_xy * dW_up_x + v92;
    const Real v93 = -dz_W;
    const Real C_physical_xxz = W * C_xxz + g_xz * dW_up_x + v93;
    const Real C_radial_xx = C_physical_xxx * e_r_x + C_physical_xxy * e_r_y +
        C_physical_xxz * e_r_z;
    const Real C_physical_yxx = W * C_yxx + g_xx * dW_up_y;
    const Real v94 = -dx_W;
    const Real C_physical_yxy = W * C_yxy + g_xy * dW_up_y + v94;
    const Real C_physical_yxz = W * C_yxz + g_xz * dW_up_y;
    const Real C_radial_yx = C_physical_yxx * e_r_x + C_physical_yxy * e_r_y +
        C_physical_yxz * e_r_z;
    const Real C_physical_zxx = W * C_zxx + g_xx * dW_up_z;
    const Real C_physical_zxy = W * C_zxy + g_xy * dW_up_z;
    const Real C_physical_zxz = W * C_zxz + g_xz * dW_up_z + v94;
    const Real C_radial_zx = C_physical_zxx * e_r_x + C_physical_zxy * e_r_y +
        C_physical_zxz * e_r_z;
    const Real v95 = Real(0.3333333333333333) * dx_K;
    const Real dx_k_xz = g_xz * v95 + v88 * dx_g_xz + dx_At_xz;
    const Real dk_xxz = W * dx_k_xz - v55 * k_xz;
    const Real v96 = Real(0.3333333333333333) * g_xx;
    const Real dz_k_xx = v88 * dz_g_xx + v96 * dz_K + dz_At_xx;
    const Real dk_zxx = W * dz_k_xx - v57 * k_xx;
    const Real v97 = dk_xxz - dk_zxx;
    const Real k_radial_x = e_r_x * k_xx + e_r_y * k_xy + e_r_z * k_xz;
    const Real k_radial_y = e_r_x * k_xy + e_r_y * k_yy + e_r_z * k_yz;
    const Real k_radial_z = e_r_x * k_xz + e_r_y * k_yz + e_r_z * k_zz;
    const Real v98 = C_physical_xxz * k_radial_x + C_physical_yxz * k_radial_y +
        C_physical_zxz * k_radial_z - R_xz - K * k_xz;
    const Real v99 = Real(0.3333333333333333) * g_xz;
    const Real dy_k_xz = v88 * dy_g_xz + v99 * dy_K + dy_At_xz;
    const Real dk_yxz = W * dy_k_xz - v56 * k_xz;
    const Real dz_k_xy = v89 * dz_K + v88 * dz_g_xy + dz_At_xy;
    const Real dk_zxy = W * dz_k_xy - v57 * k_xy;
    const Real v100 = -dk_zxy;
    const Real v101 = v100 + dk_yxz;
    const Real outgoing_zx = v97 * e_r_x + v101 * e_r_y + k_mixed_xx * k_xz + k_mixed_yx * k_yz +
        k_mixed_zx * k_zz + v98 - C_radial_xx * k_xz - C_radial_yx * k_yz - C_radial_zx * k_zz;
    const Real k_mixed_xy = g_up_xy * k_xx + g_up_yy * k_xy + g_up_yz * k_xz;
    const Real v102 = g_up_yz * k_yz;
    const Real k_mixed_yy = g_up_yy * k_yy + v90 + v102;
    const Real k_mixed_zy = g_up_xy * k_xz + g_up_yy * k_yz + g_up_yz * k_zz;
    const Real C_physical_xyy = W * C_xyy + g_yy * dW_up_x;
    const Real C_physical_xyz = W * C_xyz + g_yz * dW_up_x;
    const Real C_radial_xy = C_physical_xxy * e_r_x + C_physical_xyy * e_r_y +
        C_physical_xyz * e_r_z;
    const Real C_physical_yyy = W * C_yyy + g_yy * dW_up_y - v56;
    const Real C_physical_yyz = W * C_yyz + g_yz * dW_up_y + v93;
    const Real C_radial_yy = C_physical_yxy * e_r_x + C_physical_yyy * e_r_y +
        C_physical_yyz * e_r_z;
    const Real C_physical_zyy = W * C_zyy + g_yy * dW_up_z;
    const Real C_physical_zyz = W * C_zyz + g_yz * dW_up_z + v92;
    const Real C_radial_zy = C_physical_zxy * e_r_x + C_physical_zyy * e_r_y +
        C_physical_zyz * e_r_z;
    const Real dx_k_yz = g_yz * v95 + v88 * dx_g_yz + dx_At_yz;
    const Real dk_xyz = W * dx_k_yz - v55 * k_yz;
    const Real v103 = v100 + dk_xyz;
    const Real v104 = Real(0.3333333333333333) * dy_K;
    const Real dy_k_yz = g_yz * v104 + v88 * dy_g_yz + dy_At_yz;
    const Real dk_yyz = W * dy_k_yz - v56 * k_yz;
    const Real v105 = Real(0.3333333333333333) * dz_K;
    const Real dz_k_yy = g_yy * v105 + v88 * dz_g_yy + dz_At_yy;
    const Real dk_zyy = W * dz_k_yy - v57 * k_yy;
    const Real v106 = dk_yyz - dk_zyy;
    const Real v107 = C_physical_xyz * k_radial_x + C_physical_yyz * k_radial_y +
        C_physical_zyz * k_radial_z - R_yz - K * k_yz;
    const Real outgoing_zy = v103 * e_r_x + v106 * e_r_y + k_mixed_xy * k_xz + k_mixed_yy * k_yz +
        k_mixed_zy * k_zz + v107 - C_radial_xy * k_xz - C_radial_yy * k_yz - C_radial_zy * k_zz;
    const Real k_mixed_xz = g_up_xz * k_xx + g_up_yz * k_xy + g_up_zz * k_xz;
    const Real k_mixed_yz = g_up_xz * k_xy + g_up_yz * k_yy + g_up_zz * k_yz;
    const Real k_mixed_zz = g_up_zz * k_zz + v91 + v102;
    const Real C_physical_xzz = W * C_xzz + g_zz * dW_up_x;
    const Real C_radial_xz = C_physical_xxz * e_r_x + C_physical_xyz * e_r_y +
        C_physical_xzz * e_r_z;
    const Real C_physical_yzz = W * C_yzz + g_zz * dW_up_y;
    const Real C_radial_yz = C_physical_yxz * e_r_x + C_physical_yyz * e_r_y +
        C_physical_yzz * e_r_z;
    const Real C_physical_zzz = W * C_zzz + g_zz * dW_up_z - v57;
    const Real C_radial_zz = C_physical_zxz * e_r_x + C_physical_zyz * e_r_y +
        C_physical_zzz * e_r_z;
    const Real dx_k_zz = g_zz * v95 + v88 * dx_g_zz + dx_At_zz;
    const Real dk_xzz = W * dx_k_zz - v55 * k_zz;
    const Real dz_k_xz = v88 * dz_g_xz + v99 * dz_K + dz_At_xz;
    const Real dk_zxz = W * dz_k_xz - v57 * k_xz;
    const Real v108 = dk_xzz - dk_zxz;
    const Real dy_k_zz = g_zz * v104 + v88 * dy_g_zz + dy_At_zz;
    const Real dk_yzz = W * dy_k_zz - v56 * k_zz;
    const Real dz_k_yz = g_yz * v105 + v88 * dz_g_yz + dz_At_yz;
    const Real dk_zyz = W * dz_k_yz - v57 * k_yz;
    const Real v109 = dk_yzz - dk_zyz;
    const Real outgoing_zz = v108 * e_r_x + v109 * e_r_y + C_physical_xzz * k_radial_x +
        C_physical_yzz * k_radial_y + C_physical_zzz * k_radial_z + k_mixed_xz * k_xz +
        k_mixed_yz * k_yz + k_mixed_zz * k_zz - R_zz - C_radial_xz * k_xz - C_radial_yz * k_yz -
        C_radial_zz * k_zz - K * k_zz;
    const Real dx_k_xy = v89 * dx_K + v88 * dx_g_xy + dx_At_xy;
    const Real dk_xxy = W * dx_k_xy - v55 * k_xy;
    const Real dy_k_xx = v88 * dy_g_xx + v96 * dy_K + dy_At_xx;
    const Real dk_yxx = W * dy_k_xx - v56 * k_xx;
    const Real v110 = dk_xxy - dk_yxx;
    const Real outgoing_xx = C_physical_xxx * k_radial_x + C_physical_yxx * k_radial_y +
        C_physical_zxx * k_radial_z + k_mixed_xx * k_xx + k_mixed_yx * k_xy + k_mixed_zx * k_xz -
        R_xx - v110 * e_r_y - v97 * e_r_z - C_radial_xx * k_xx - C_radial_yx * k_xy -
        C_radial_zx * k_xz - K * k_xx;
    const Real dx_k_yy = g_yy * v95 + v88 * dx_g_yy + dx_At_yy;
    const Real dk_xyy = W * dx_k_yy - v55 * k_yy;
    const Real dy_k_xy = v89 * dy_K + v88 * dy_g_xy + dy_At_xy;
    const Real dk_yxy = W * dy_k_xy - v56 * k_xy;
    const Real v111 = dk_xyy - dk_yxy;
    const Real v112 = C_physical_xxy * k_radial_x + C_physical_yxy * k_radial_y +
        C_physical_zxy * k_radial_z - R_xy - K * k_xy;
    const Real outgoing_xy = k_mixed_xy * k_xx + k_mixed_yy * k_xy + k_mixed_zy * k_xz + v112 -
        v111 * e_r_y - v103 * e_r_z - C_radial_xy * k_xx - C_radial_yy * k_xy - C_radial_zy * k_xz;
    const Real v113 = dk_xyz - dk_yxz;
    const Real outgoing_xz = k_mixed_xz * k_xx + k_mixed_yz * k_xy + k_mixed_zz * k_xz + v98 -
        v113 * e_r_y - v108 * e_r_z - C_radial_xz * k_xx - C_radial_yz * k_xy - C_radial_zz * k_xz;
    const Real v114 = e_theta_x * outgoing_xx + e_theta_y * outgoing_xy + e_theta_z * outgoing_xz;
    const Real v115 = Real(0.5) * e_theta_x;
    const Real outgoing_yx = v110 * e_r_x + k_mixed_xx * k_xy + k_mixed_yx * k_yy +
        k_mixed_zx * k_yz + v112 - v101 * e_r_z - C_radial_xx * k_xy - C_radial_yx * k_yy -
        C_radial_zx * k_yz;
    const Real outgoing_yy = v111 * e_r_x + C_physical_xyy * k_radial_x +
        C_physical_yyy * k_radial_y + C_physical_zyy * k_radial_z + k_mixed_xy * k_xy +
        k_mixed_yy * k_yy + k_mixed_zy * k_yz - R_yy - v106 * e_r_z - C_radial_xy * k_xy -
        C_radial_yy * k_yy - C_radial_zy * k_yz - K * k_yy;
    const Real outgoing_yz = v113 * e_r_x + k_mixed_xz * k_xy + k_mixed_yz * k_yy +
        k_mixed_zz * k_yz + v107 - v109 * e_r_z - C_radial_xz * k_xy - C_radial_yz * k_yy -
        C_radial_zz * k_yz;
    const Real v116 = e_theta_x * outgoing_yx + e_theta_y * outgoing_yy + e_theta_z * outgoing_yz;
    const Real v117 = Real(0.5) * e_theta_y;
    const Real v118 = Real(0.5) * e_theta_z;
    const Real v119 = e_phi_x * outgoing_xx + e_phi_y * outgoing_xy;
    const Real v120 = Real(0.5) * e_phi_x;
    const Real v121 = e_phi_x * outgoing_yx + e_phi_y * outgoing_yy;
    const Real v122 = Real(0.5) * e_phi_y;
    return {
        hamiltonian,
        dx_At_xx * g_up_xx + dx_At_xy * g_up_xy + dx_At_xz * g_up_xz + dy_At_xx * g_up_xy +
            dy_At_xy * g_up_yy + dy_At_xz * g_up_yz + dz_At_xx * g_up_xz + dz_At_xy * g_up_yz +
            dz_At_xz * g_up_zz - Real(0.6666666666666666) * dx_K - At_xx * C_contracted_x -
            At_xy * C_contracted_y - At_xz * C_contracted_z - v76 * At_mixed_xx -
            v77 * At_mixed_yx - v78 * At_mixed_zx - At_up_xx * C_low_xxx - At_up_xy * C_low_xxy -
            At_up_xy * C_low_yxx - At_up_xz * C_low_xxz - At_up_xz * C_low_zxx -
            At_up_yy * C_low_yxy - At_up_yz * C_low_yxz - At_up_yz * C_low_zxy -
            At_up_zz * C_low_zxz,
        dx_At_xy * g_up_xx + dx_At_yy * g_up_xy + dx_At_yz * g_up_xz + dy_At_xy * g_up_xy +
            dy_At_yy * g_up_yy + dy_At_yz * g_up_yz + dz_At_xy * g_up_xz + dz_At_yy * g_up_yz +
            dz_At_yz * g_up_zz - Real(0.6666666666666666) * dy_K - At_xy * C_contracted_x -
            At_yy * C_contracted_y - At_yz * C_contracted_z - v76 * At_mixed_xy -
            v77 * At_mixed_yy - v78 * At_mixed_zy - At_up_xx * C_low_xxy - At_up_xy * C_low_xyy -
            At_up_xy * C_low_yxy - At_up_xz * C_low_xyz - At_up_xz * C_low_zxy -
            At_up_yy * C_low_yyy - At_up_yz * C_low_yyz - At_up_yz * C_low_zyy -
            At_up_zz * C_low_zyz,
        dx_At_xz * g_up_xx + dx_At_yz * g_up_xy + dx_At_zz * g_up_xz + dy_At_xz * g_up_xy +
            dy_At_yz * g_up_yy + dy_At_zz * g_up_yz + dz_At_xz * g_up_xz + dz_At_yz * g_up_yz +
            dz_At_zz * g_up_zz - Real(0.6666666666666666) * dz_K - At_xz * C_contracted_x -
            At_yz * C_contracted_y - At_zz * C_contracted_z - v76 * At_mixed_xz -
            v77 * At_mixed_yz - v78 * At_mixed_zz - At_up_xx * C_low_xxz - At_up_xy * C_low_xyz -
            At_up_xy * C_low_yxz - At_up_xz * C_low_xzz - At_up_xz * C_low_zxz -
            At_up_yy * C_low_yyz - At_up_yz * C_low_yzz - At_up_yz * C_low_zyz -
            At_up_zz * C_low_zzz,
        (e_theta_x * outgoing_zx + e_theta_y * outgoing_zy + e_theta_z * outgoing_zz) * v118 +
            v114 * v115 + v116 * v117 - v119 * v120 - v121 * v122,
        -(e_phi_x * outgoing_zx + e_phi_y * outgoing_zy) * v118 - v114 * v120 - v115 * v119 -
            v116 * v122 - v117 * v121,
    };
  }
};
