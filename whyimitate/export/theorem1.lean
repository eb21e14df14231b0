/-! # Lemma 1 and Theorem 1

Lean checks every proof from here on. Only the statements need a reader. -/

section Theory
open OrderedRing

/-! ## Sums and expectations -/

section Sums
variable {l : List ι} {f g : ι → K} {α ω : K} {P Q : Arm K}

theorem sum_congr (h : ∀ a ∈ l, f a = g a) : sum f l = sum g l := by
  induction l <;> simp_all [sum]

theorem sum_add : ∑ a ∈ l, (f a + g a) = sum f l + sum g l := by
  induction l <;> simp only [sum, *] <;> grobner

theorem sum_mul (c : K) : ∑ a ∈ l, c * f a = c * sum f l := by
  induction l <;> simp only [sum, Semiring.mul_zero, Semiring.left_distrib, *]

theorem sum_zero : ∑ a ∈ l, (0 : K) = 0 := by
  induction l <;> simp only [sum, Semiring.add_zero, *]

theorem sum_swap (f : ι → κ → K) (m : List κ) :
    ∑ a ∈ l, ∑ b ∈ m, f a b = ∑ b ∈ m, ∑ a ∈ l, f a b := by
  induction l <;> simp only [sum, sum_zero, sum_add, *]

theorem sum_le (h : ∀ a ∈ l, f a ≤ g a) : sum f l ≤ sum g l := by
  induction l with
  | nil => exact Std.le_refl _
  | cons a l ih => exact OrderedAdd.add_le_add (h a (.head _)) (ih fun b hb => h b (.tail _ hb))

theorem sum_nonneg (h : ∀ a ∈ l, 0 ≤ f a) : 0 ≤ sum f l := sum_zero (K := K) ▸ sum_le h
theorem sum_nonpos (h : ∀ a ∈ l, f a ≤ 0) : sum f l ≤ 0 := sum_zero (K := K) ▸ sum_le h

theorem sum_neg (h : ∀ a ∈ l, f a ≤ 0) {a : ι} (ha : a ∈ l) (strict : f a < 0) : sum f l < 0 := by
  induction l with
  | nil => contradiction
  | cons b l ih =>
    have := sum_nonpos fun c hc => h c (.tail _ hc)
    grind [sum]

theorem sum_single (j : Fin n) (v : K) : ∑ k, (if k = j then v else 0) = v := by
  have {l : List (Fin n)} (h : l.Nodup) : ∑ k ∈ l, (if k = j then v else 0) = if j ∈ l then v else 0 := by
    induction l with
    | nil => rfl
    | cons k l ih =>
      obtain ⟨fresh, rest⟩ := List.nodup_cons.1 h
      by_cases same : j = k
      · subst same; simp [sum, ih rest, fresh, Semiring.add_zero]
      · simp [sum, ih rest, same, Ne.symm same, AddCommMonoid.zero_add]
  simpa using this (List.nodup_finRange n)

theorem expect_congr {f g : K → K} (hP : IsArm α ω P) (h : ∀ x, Between α ω x → f x = g x) :
    expect P f = expect P g :=
  sum_congr fun o ho => by rw [h _ (hP.1 o ho).1]

theorem expect_add (f g : K → K) : expect P (fun x => f x + g x) = expect P f + expect P g := by
  simp only [expect, Semiring.left_distrib, sum_add]

theorem expect_mul (c : K) (f : K → K) : expect P (fun x => c * f x) = c * expect P f := by
  simp only [expect, ← sum_mul, CommSemiring.mul_left_comm]

theorem expect_sub (f g : K → K) : expect P (fun x => f x - g x) = expect P f - expect P g := by
  exact (AddCommGroup.sub_eq_iff.2 (by simp only [← expect_add, AddCommGroup.sub_add_cancel])).symm

theorem expect_const (hP : IsArm α ω P) (c : K) : expect P (fun _ => c) = c := by
  simpa only [hP.2, Semiring.mul_one] using expect_mul (P := P) c fun _ => 1

theorem expect_sum (f : ι → K → K) : expect P (fun x => ∑ a ∈ l, f a x) = ∑ a ∈ l, expect P (f a) := by
  simp only [expect, ← sum_mul]; exact sum_swap ..

theorem expect_swap (f : K → K → K) :
    expect P (fun x => expect Q (f x)) = expect Q fun y => expect P fun x => f x y :=
  (expect_sum ..).trans (sum_congr fun _ _ => expect_mul ..)

theorem expect_nonpos {f : K → K} (hP : IsArm α ω P) (h : ∀ x, Between α ω x → f x ≤ 0) : expect P f ≤ 0 :=
  sum_nonpos fun o ho => mul_nonpos_of_nonneg_of_nonpos (hP.1 o ho).2 (h _ (hP.1 o ho).1)

theorem expect_neg {f : K → K} {x p : K} (hP : IsArm α ω P) (h : ∀ x, Between α ω x → f x ≤ 0)
    (hx : (x, p) ∈ P) (hp : 0 < p) (strict : f x < 0) : expect P f < 0 :=
  sum_neg (fun o ho => mul_nonpos_of_nonneg_of_nonpos (hP.1 o ho).2 (h _ (hP.1 o ho).1)) hx
    (mul_neg_of_pos_of_neg hp strict)

def sure (x : K) : Arm K := [(x, 1)]

/-- `Q` with the chance `t`, and otherwise `P`. -/
def mix (t : K) (P Q : Arm K) : Arm K :=
  P.map (fun o => (o.1, (1 - t) * o.2)) ++ Q.map fun o => (o.1, t * o.2)

theorem expect_sure (x : K) (f : K → K) : expect (sure x) f = f x := by
  simp only [expect, sure, sum, Semiring.one_mul, Semiring.add_zero]

theorem expect_mix (t : K) (f : K → K) : expect (mix t P Q) f = (1 - t) * expect P f + t * expect Q f := by
  induction P with
  | nil => induction Q <;> simp only [expect, mix, List.map, List.nil_append, sum] at * <;> grobner
  | cons => simp only [expect, mix, List.map, List.cons_append, sum] at *; grobner

theorem isArm_sure {x : K} (h : Between α ω x) : IsArm α ω (sure x) :=
  ⟨by simpa [sure] using And.intro h zero_le_one, expect_sure ..⟩

theorem isArm_mix {t : K} (h : Between 0 1 t) (hP : IsArm α ω P) (hQ : IsArm α ω Q) : IsArm α ω (mix t P Q) := by
  refine ⟨fun o ho => ?_, by rw [expect_mix, hP.2, hQ.2]; grobner⟩
  simp only [mix, List.mem_append, List.mem_map] at ho
  obtain ⟨o, ho, rfl⟩ | ⟨o, ho, rfl⟩ := ho
  · exact ⟨(hP.1 o ho).1, mul_nonneg (OrderedAdd.sub_nonneg_iff.2 h.2) (hP.1 o ho).2⟩
  · exact ⟨(hQ.1 o ho).1, mul_nonneg h.1 (hQ.1 o ho).2⟩

theorem nonneg_of_mul {a b : K} (h : 0 < a) (hab : 0 ≤ a * b) : 0 ≤ b :=
  (Field.IsOrdered.mul_le_mul_iff_of_pos_left h).1 (by rwa [Semiring.mul_zero])

end Sums

/-! ## Lemma 1 -/

variable {α ω : K} {S : Fin N → Fin N → K} {F : Rule K n} {b : Fin n → Arm K}

/-- What a player of `i` expects to gain on sampling a player of `j`. -/
def gain (F : Rule K n) (b : Fin n → Arm K) (i j : Fin n) : K :=
  expect (b i) fun x => expect (b j) fun y => ∑ k, (mean (b k) - mean (b i)) * F i x j y k

theorem gain_eq (hF : IsRule α ω F) (hb : IsBandit α ω b) (i j : Fin n) :
    ∑ k, switching F b i j k * mean (b k) = gain F b i j + mean (b i) := by
  have : (expect (b i) fun x => expect (b j) fun y => ∑ k, F i x j y k) = 1 :=
    (expect_congr (hb i) fun x hx =>
      (expect_congr (hb j) fun y hy => (hF i x j y hx hy).2).trans (hb j).2).trans (hb i).2
  simp only [expect_sum] at this
  conv => rhs; rhs; rw [← Semiring.mul_one (mean (b i)), ← this]
  simp only [gain, switching, expect_sum, expect_mul, ← sum_mul, ← sum_add]
  exact sum_congr fun k _ => by grobner

/-- Symmetric sampling pairs each meeting with its reverse: the step behind (7). -/
theorem improvement_by_pairs (hS : IsSampling S) (hF : IsRule α ω F) (hb : IsBandit α ω b) (s : Fin N → Fin n) :
    2 * N * expectedImprovement S F b s = ∑ c, ∑ d, S c d * (gain F b (s c) (s d) + gain F b (s d) (s c)) := by
  have size : (0 : K) < N := pos_natCast_of_pos N (by have := hS.1; omega)
  have stay (c) : ∑ d, S c d * mean (b (s c)) = mean (b (s c)) := by
    simp only [CommSemiring.mul_comm (S c _), sum_mul, (hS.2 c).2.1, Semiring.mul_one]
  have reverse : ∑ c, ∑ d, S c d * gain F b (s d) (s c) = ∑ c, ∑ d, S c d * gain F b (s c) (s d) :=
    (sum_swap ..).trans (sum_congr fun c _ => sum_congr fun d _ => by rw [((hS.2 c).2.2 d).2])
  simp only [expectedImprovement, gain_eq hF hb, Semiring.left_distrib, sum_add, stay, reverse]
  have := Field.mul_inv_cancel (Preorder.ne_of_gt size)
  generalize (N : K) = size at this
  clear stay reverse hS hb
  grobner

theorem twice_size_pos (hS : IsSampling S) : (0 : K) < 2 * N := by
  have : (0 : K) < N := pos_natCast_of_pos N (by have := hS.1; omega)
  grind only

theorem gain_of_imitating (hI : Imitating α ω F) (hb : IsBandit α ω b) (i j : Fin n) :
    gain F b i j = (mean (b j) - mean (b i)) * switching F b i j j := by
  simp only [switching, ← expect_mul]
  refine expect_congr (hb i) fun x hx => expect_congr (hb j) fun y hy => ?_
  refine .trans (sum_congr fun k _ => ?_) (sum_single j _)
  have := hI i x j y k hx hy
  grind only

/-- Put one individual on `i` and the rest on `j`. If no meeting there gains, none may lose. -/
theorem no_losing_pair (hS : IsSampling S) (hF : IsRule α ω F) (h : Improving α ω S F) (hb : IsBandit α ω b)
    (i j : Fin n) (others : ∀ u v, u = i ∨ u = j → v = i ∨ v = j → gain F b u v + gain F b v u ≤ 0) :
    ¬ gain F b i j + gain F b j i < 0 := fun loses => by
  let c : Fin N := ⟨0, by have := hS.1; omega⟩
  obtain ⟨d, meets⟩ : ∃ d, 0 < S c d := Classical.byContradiction fun nobody =>
    not_one_lt_zero (R := K) <| by
      have := sum_nonpos (l := List.finRange N) fun d _ => LinearOrder.le_of_not_lt (not_exists.1 nobody d)
      grind only [(hS.2 c).2.1]
  have apart : d ≠ c := fun same => Preorder.ne_of_gt meets (same ▸ (hS.2 c).1)
  let s (e : Fin N) := if e = c then i else j
  have seat (e) : s e = i ∨ s e = j := by by_cases h : e = c <;> simp [s, h]
  have each (c d) := mul_nonpos_of_nonneg_of_nonpos ((hS.2 c).2.2 d).1 (others _ _ (seat c) (seat d))
  have := mul_nonneg (Preorder.le_of_lt (twice_size_pos hS)) (h b s hb)
  rw [improvement_by_pairs hS hF hb] at this
  refine Preorder.not_ge_of_lt ?_ this
  refine sum_neg (fun c _ => sum_nonpos fun d _ => each c d) (List.mem_finRange c) ?_
  refine sum_neg (fun d _ => each c d) (List.mem_finRange d) (mul_neg_of_pos_of_neg meets ?_)
  simpa [s, apart] using loses

/-- Let `i` and `j` pay `x`, `y` or `ω`, and every other action `α`. Then trying another action loses. -/
theorem imitating_of_improving (hαω : α < ω) (hS : IsSampling S) (hF : IsRule α ω F)
    (h : Improving α ω S F) : Imitating α ω F := by
  intro i x j y r hx hy ri rj
  let P : Arm K := [(x, 1/3), (y, 1/3), (ω, 1/3)]
  have facts : IsArm α ω P ∧ α < mean P ∧ (0 : K) < 1/3 ∧ Between α ω α := by
    clear hS
    simp only [IsArm, P, mean, expect, sum, List.forall_mem_cons, List.not_mem_nil]; grind only
  obtain ⟨hP, better, third, hα⟩ := facts
  let b (k : Fin n) := if k = i ∨ k = j then P else sure α
  have hb : IsBandit α ω b := fun k => iteInduction (fun _ => hP) fun _ => isArm_sure hα
  have seen {u} (hu : u = i ∨ u = j) : b u = P := if_pos hu
  have unseen {k} (hk : ¬(k = i ∨ k = j)) : mean (b k) - mean P < 0 := by
    rw [show mean (b k) = α from by simp only [b, hk, if_false]; exact expect_sure ..]
    exact LinearOrder.lt_of_not_le fun h => Preorder.not_ge_of_lt better (OrderedAdd.sub_nonneg_iff.1 h)
  have term (u v) {x y} (hx : Between α ω x) (hy : Between α ω y) (k) : (mean (b k) - mean P) * F u x v y k ≤ 0 := by
    refine mul_nonpos_of_nonpos_of_nonneg ?_ ((hF u x v y hx hy).1 k)
    by_cases hk : k = i ∨ k = j
    · rw [seen hk, AddCommGroup.sub_self]; exact Std.le_refl _
    · exact Preorder.le_of_lt (unseen hk)
  have inner (u v x) (hx : Between α ω x) :=
    expect_nonpos hP fun y hy => sum_nonpos (l := List.finRange n) fun k _ => term u v hx hy k
  have never {u v} (hu : u = i ∨ u = j) (hv : v = i ∨ v = j) : gain F b u v ≤ 0 := by
    rw [gain, seen hu, seen hv]; exact expect_nonpos hP (inner u v)
  have loses (tries : 0 < F i x j y r) : gain F b i j < 0 := by
    rw [gain, seen (.inl rfl), seen (.inr rfl)]
    refine expect_neg hP (inner i j) (.head _) third ?_
    refine expect_neg hP (fun y hy => sum_nonpos fun k _ => term i j hx hy k) (.tail _ (.head _)) third ?_
    exact sum_neg (fun k _ => term i j hx hy k) (List.mem_finRange r)
      (mul_neg_of_neg_of_pos (unseen (not_or.2 ⟨ri, rj⟩)) tries)
  have none := no_losing_pair hS hF h hb i j fun u v hu hv =>
    Semiring.add_zero (0 : K) ▸ OrderedAdd.add_le_add (never hu hv) (never hv hu)
  refine Std.le_antisymm (LinearOrder.le_of_not_lt fun tries => none ?_) ((hF i x j y hx hy).1 r)
  refine Preorder.lt_of_le_of_lt ?_ (loses tries)
  simpa only [Semiring.add_zero] using OrderedAdd.add_le_right (gain F b i j) (never (.inr rfl) (.inl rfl))

theorem pair_of_imitating (hI : Imitating α ω F) (hb : IsBandit α ω b) (i j : Fin n) :
    gain F b i j + gain F b j i = (switching F b i j j - switching F b j i i) * (mean (b j) - mean (b i)) := by
  rw [gain_of_imitating hI hb, gain_of_imitating hI hb]; grobner

/-- **Lemma 1**, for every population and every symmetric sampling procedure. The inequality is (6). -/
theorem lemma1 (hαω : α < ω) (hS : IsSampling S) (hF : IsRule α ω F) :
    Improving α ω S F ↔ Imitating α ω F ∧ ∀ b, IsBandit α ω b → ∀ i j, i ≠ j →
      0 ≤ (switching F b i j j - switching F b j i i) * (mean (b j) - mean (b i)) := by
  have alike {b} (hI : Imitating α ω F) (hb : IsBandit α ω b) (i) : gain F b i i + gain F b i i = 0 := by
    rw [pair_of_imitating hI hb, AddCommGroup.sub_self, Semiring.zero_mul]
  constructor
  · intro h
    have hI := imitating_of_improving hαω hS hF h
    refine ⟨hI, fun b hb i j _ => LinearOrder.le_of_not_lt fun loses => ?_⟩
    rw [← pair_of_imitating hI hb] at loses
    refine no_losing_pair hS hF h hb i j ?_ loses
    have loses := Preorder.le_of_lt loses
    rintro u v (rfl | rfl) (rfl | rfl)
    · exact Std.le_of_eq (alike hI hb _)
    · exact loses
    · rwa [Semiring.add_comm]
    · exact Std.le_of_eq (alike hI hb _)
  · intro ⟨hI, six⟩ b s hb
    refine nonneg_of_mul (twice_size_pos hS) ?_
    rw [improvement_by_pairs hS hF hb]
    refine sum_nonneg fun c _ => sum_nonneg fun d _ => mul_nonneg ((hS.2 c).2.2 d).1 ?_
    by_cases same : s c = s d
    · rw [same, alike hI hb]; exact Std.le_refl _
    · rw [pair_of_imitating hI hb]; exact six b hb _ _ same

/-! ## Theorem 1 -/

theorem bounded_above (u v : K) : ∃ M, u < M ∧ v < M := by
  have more (w : K) : w < w + 1 := by simpa only [Semiring.add_zero] using OrderedAdd.add_lt_right w zero_lt_one
  obtain h | h := Std.le_total (a := u) (b := v)
  · exact ⟨_, Preorder.lt_of_le_of_lt h (more v), more v⟩
  · exact ⟨_, more u, Preorder.lt_of_le_of_lt h (more u)⟩

theorem nonneg_of_small {A B C : K} (h : ∀ t, 0 < t → t ≤ 1 → 0 ≤ A + t * (B + t * C)) : 0 ≤ A := by
  refine LinearOrder.le_of_not_lt fun negative => ?_
  obtain ⟨L, start, finish⟩ := bounded_above B (B + C)
  obtain ⟨M, hL, hA⟩ := bounded_above L (-A)
  have deficit := OrderedAdd.neg_pos_iff.2 negative
  have positive := Preorder.lt_trans deficit hA
  obtain ⟨t, ht⟩ : ∃ t, t * M = -A := ⟨-A / M, Field.div_mul_cancel (Preorder.ne_of_gt positive)⟩
  have t0 : 0 < t := (Field.IsOrdered.mul_lt_mul_iff_of_pos_right positive).1 (by rwa [Semiring.zero_mul, ht])
  have t1 : t < 1 := (Field.IsOrdered.mul_lt_mul_iff_of_pos_right positive).1 (by rwa [Semiring.one_mul, ht])
  have gap {u v : K} := (OrderedAdd.sub_pos_iff (a := u) (b := v)).2
  have := mul_pos t0 (mul_pos (gap t1) (gap (Preorder.lt_trans start hL)))
  have := mul_pos t0 (mul_pos t0 (gap (Preorder.lt_trans finish hL)))
  have := h t t0 (Preorder.le_of_lt t1)
  clear h gap t0 t1 start finish hL hA deficit positive negative
  grind only

/-- The expectation of `g x y`, with `x` from `P` and `y` from `Q`. -/
def net (g : K → K → K) (P Q : Arm K) : K := expect P fun x => expect Q (g x)

/-- At equal means net switching vanishes, since a slight push either way makes either arm the better. -/
theorem net_of_equal_means {g : K → K → K} (hαω : α < ω)
    (h : ∀ P Q, IsArm α ω P → IsArm α ω Q → 0 ≤ net g P Q * (mean Q - mean P))
    {P Q : Arm K} (hP : IsArm α ω P) (hQ : IsArm α ω Q) (equal : mean P = mean Q) : net g P Q = 0 := by
  have push (u v) (hu : Between α ω u) (hv : Between α ω v) : 0 ≤ net g P Q * (v - u) := by
    let E := net g P (sure v) + net g (sure u) Q
    refine nonneg_of_small (B := (E - 2 * net g P Q) * (v - u)) (C := (net g P Q - E + g u v) * (v - u))
      fun t t0 t1 => nonneg_of_mul t0 ?_
    have ht : Between 0 1 t := ⟨Preorder.le_of_lt t0, t1⟩
    refine Std.le_trans (h _ _ (isArm_mix ht hP (isArm_sure hu)) (isArm_mix ht hQ (isArm_sure hv))) (Std.le_of_eq ?_)
    unfold mean at equal
    simp only [E, net, mean, expect_mix, expect_sure, expect_add, expect_mul, equal]
    clear h hP hQ hu hv ht t0 t1 equal
    grobner
  have hα : Between α ω α := ⟨Std.le_refl _, Preorder.le_of_lt hαω⟩
  have hω : Between α ω ω := ⟨hα.2, Std.le_refl _⟩
  have up := push α ω hα hω
  have down := push ω α hω hα
  rw [← AddCommGroup.neg_sub, Ring.mul_neg, OrderedAdd.neg_nonneg_iff] at down
  exact (Field.of_mul_eq_zero (Std.le_antisymm down up)).resolve_right
    (Preorder.ne_of_gt (OrderedAdd.sub_pos_iff.2 hαω))

/-- The lottery that pays `ω` with the chance `a`, and otherwise `α`, has the mean `x`. -/
structure Worth (α ω x a : K) : Prop where
  payoff : Between α ω x
  chance : Between 0 1 a
  mean : x = (1 - a) * α + a * ω

theorem worth_exists (hαω : α < ω) {x : K} (hx : Between α ω x) : ∃ a, Worth α ω x a := by
  have width := OrderedAdd.sub_pos_iff.2 hαω
  obtain ⟨a, ha⟩ : ∃ a, a * (ω - α) = x - α := ⟨_, Field.div_mul_cancel (Preorder.ne_of_gt width)⟩
  have scale {u v} := (Field.IsOrdered.mul_le_mul_iff_of_pos_right (a := u) (b := v) width).1
  refine ⟨a, hx, ⟨scale ?_, scale ?_⟩, by clear scale; grobner⟩
  · rw [Semiring.zero_mul, ha]; exact OrderedAdd.sub_nonneg_iff.2 hx.1
  · rw [Semiring.one_mul, ha, Ring.sub_eq_add_neg, Ring.sub_eq_add_neg]; exact OrderedAdd.add_le_left hx.2 _

theorem worth_ends (hαω : α < ω) : Worth α ω α 0 ∧ Worth α ω ω 1 := by
  have := Preorder.le_of_lt hαω
  constructor <;> constructor <;>
    simp only [Between, Std.le_refl, this, zero_le_one, and_self, AddCommGroup.sub_self, Ring.sub_eq_add_neg (1 : K) 0,
      AddCommGroup.neg_zero,
      Semiring.zero_mul, Semiring.one_mul, Semiring.add_zero, AddCommMonoid.zero_add]

/-- The heart of Theorem 1. Half of the time each arm pays its own prize, and otherwise it plays the lottery
that is worth the other's. Both arms are random, which reaches the corners of the square too. -/
theorem linear_of_sign {g : K → K → K} (hαω : α < ω)
    (h : ∀ P Q, IsArm α ω P → IsArm α ω Q → 0 ≤ net g P Q * (mean Q - mean P))
    {x y : K} (hx : Between α ω x) (hy : Between α ω y) : g x y = g α ω / (ω - α) * (y - x) := by
  have half : Between (0 : K) 1 (1/2) ∧ (1 : K) - 1/2 = 1/2 ∧ (1/2 : K) ≠ 0 := by clear h hx hy hαω; grind only
  obtain ⟨low, high⟩ := worth_ends hαω
  have vanish {x y a c} (hx : Worth α ω x a) (hy : Worth α ω y c) :
      g x y + ((1 - a) * g x α + a * g x ω) + ((1 - c) * (g α y + ((1 - a) * g α α + a * g α ω))
        + c * (g ω y + ((1 - a) * g ω α + a * g ω ω))) = 0 := by
    have arm {z t} (hz : Between α ω z) (ht : Between 0 1 t) :=
      isArm_mix half.1 (isArm_sure hz) (isArm_mix ht (isArm_sure low.payoff) (isArm_sure high.payoff))
    have := net_of_equal_means hαω h (arm hx.payoff hy.chance) (arm hy.payoff hx.chance) (by
      simp only [mean, expect_mix, expect_sure, ← hx.mean, ← hy.mean, half.2.1]; exact Semiring.add_comm ..)
    simp only [net, expect_mix (1/2 : K), half.2.1, ← Semiring.left_distrib, expect_mul] at this
    simpa only [expect_mix, expect_sure] using
      (Field.of_mul_eq_zero ((Field.of_mul_eq_zero this).resolve_left half.2.2)).resolve_left half.2.2
  obtain ⟨a, ha⟩ := worth_exists hαω hx
  obtain ⟨c, hc⟩ := worth_exists hαω hy
  have solved : g x y = g α ω * (c - a) := by
    have corners := And.intro (vanish low low) (And.intro (vanish low high) (vanish high high))
    have own := And.intro (vanish ha low) (vanish ha high)
    have other := And.intro (vanish low hc) (vanish high hc)
    have both := vanish ha hc
    clear vanish half h hx hy hαω
    grobner
  have spread : y - x = (ω - α) * (c - a) := by rw [ha.mean, hc.mean]; clear vanish half h solved hx hy; grobner
  rw [solved, spread, ← Semiring.mul_assoc, Field.div_mul_cancel (Preorder.ne_of_gt (OrderedAdd.sub_pos_iff.2 hαω))]

theorem net_switching (F : Rule K n) (b : Fin n → Arm K) (i j : Fin n) :
    switching F b i j j - switching F b j i i = net (fun x y => F i x j y j - F j y i x i) (b i) (b j) := by
  rw [switching, switching, expect_swap (P := b j)]
  simp only [net, expect_sub]

/-- Condition (9) for one pair of actions. -/
def Linear (α ω : K) (F : Rule K n) (i j : Fin n) (σ : K) : Prop :=
  ∀ x y, Between α ω x → Between α ω y → F i x j y j - F j y i x i = σ * (y - x)

theorem equation10 {i j : Fin n} {σ : K} (hb : IsBandit α ω b) (h : Linear α ω F i j σ) :
    switching F b i j j - switching F b j i i = σ * (mean (b j) - mean (b i)) := by
  rw [net_switching, net, expect_congr (hb i) fun x hx => expect_congr (hb j) fun y hy => h x y hx hy]
  simp only [expect_mul, expect_sub (fun y => y), expect_sub _ fun x => x, expect_const (hb i), expect_const (hb j), mean]

theorem improving_of_linear (hαω : α < ω) (hS : IsSampling S) (hF : IsRule α ω F) (hI : Imitating α ω F)
    (h : ∀ i j, i ≠ j → ∃ σ, 0 ≤ σ ∧ Linear α ω F i j σ) : Improving α ω S F := by
  refine (lemma1 hαω hS hF).2 ⟨hI, fun b hb i j apart => ?_⟩
  obtain ⟨σ, sign, linear⟩ := h i j apart
  rw [equation10 hb linear, Semiring.mul_assoc, ← Semiring.pow_two]
  exact mul_nonneg sign sq_nonneg

theorem IsLaw.le_one {p : Fin n → K} (h : IsLaw p) (j : Fin n) : p j ≤ 1 := by
  rw [← h.2, ← sum_single j (p j)]
  exact sum_le fun k _ => by split <;> simp only [Std.le_refl, h.1, *]

/-- **Theorem 1**, for every population and every symmetric sampling procedure. -/
theorem theorem1 (hαω : α < ω) (hS : IsSampling S) (hF : IsRule α ω F) :
    Improving α ω S F ↔ Imitating α ω F ∧
      ∀ i j, i ≠ j → ∃ σ, Between 0 (1 / (ω - α)) σ ∧ Linear α ω F i j σ ∧ Linear α ω F j i σ := by
  refine ⟨fun h => ?_, fun ⟨hI, h⟩ => improving_of_linear hαω hS hF hI fun i j apart =>
    (h i j apart).imp fun _ hσ => ⟨hσ.1.1, hσ.2.1⟩⟩
  obtain ⟨hI, six⟩ := (lemma1 hαω hS hF).1 h
  refine ⟨hI, fun i j apart => ?_⟩
  have sign (P Q) (hP : IsArm α ω P) (hQ : IsArm α ω Q) :
      0 ≤ net (fun x y => F i x j y j - F j y i x i) P Q * (mean Q - mean P) := by
    simpa only [net_switching, if_pos, if_neg apart.symm] using
      six (fun k => if k = i then P else Q) (fun k => iteInduction (fun _ => hP) fun _ => hQ) i j apart
  have width : 0 < ω - α := OrderedAdd.sub_pos_iff.2 hαω
  have hα : Between α ω α := ⟨Std.le_refl _, Preorder.le_of_lt hαω⟩
  have hω : Between α ω ω := ⟨hα.2, Std.le_refl _⟩
  have linear : Linear α ω F i j _ := fun x y hx hy => linear_of_sign hαω sign hx hy
  refine ⟨_, ?_, linear, fun x y hx hy => by
    rw [← AddCommGroup.neg_sub, linear y x hy hx, ← Ring.mul_neg, AddCommGroup.neg_sub]⟩
  have inverse := Preorder.le_of_lt (Field.IsOrdered.inv_pos_iff.2 width)
  simp only [Field.div_eq_mul_inv]
  refine ⟨mul_nonneg (nonneg_of_mul width ?_) inverse, mul_le_mul_of_nonneg_right ?_ inverse⟩
  · simpa only [net, mean, expect_sure, CommSemiring.mul_comm] using sign _ _ (isArm_sure hα) (isArm_sure hω)
  · rw [Ring.sub_eq_add_neg, ← Semiring.add_zero 1]
    refine OrderedAdd.add_le_add ((hF i α j ω hα hω).le_one j) (OrderedAdd.neg_le_iff.1 ?_)
    rw [AddCommGroup.neg_zero]; exact (hF j ω i α hω hα).1 i

/-- A population of any size can sample symmetrically, so nothing above holds for want of one. -/
theorem isSampling_random (size : 2 ≤ N) : IsSampling (randomSampling (K := K) N) := by
  have large : (0 : K) < N - 1 := by have := natCast_le_natCast_of_le (R := K) 2 N size; grind only
  have constant (v : K) (l : List (Fin N)) : ∑ d ∈ l, v = l.length * v := by
    induction l <;> simp only [sum, List.length, Semiring.natCast_succ, Semiring.natCast_zero, *] <;> grobner
  refine ⟨size, fun c => ⟨if_pos rfl, ?_, fun d => ⟨?_, by simp only [randomSampling, eq_comm]⟩⟩⟩
  · have split (d) : randomSampling N c d = 1 / ((N : K) - 1) + if d = c then -(1 / ((N : K) - 1)) else 0 := by
      grind only [randomSampling]
    simp only [split, sum_add, sum_single, constant, List.length_finRange]
    have := Field.mul_inv_cancel (Preorder.ne_of_gt large)
    grobner
  · have := Field.IsOrdered.inv_pos_iff.2 large
    grind only [randomSampling]

/-! ## From a formula to a rule -/

variable {f : Fin n → K → Fin n → K → K}

theorem imitating_imitate : Imitating α ω (imitate f) := fun i x j y k _ _ ki kj => by
  simp only [imitate, if_neg ki, if_neg kj, Semiring.add_zero]

/-- What Theorem 1 asks of the chances of copying, `forth` and `back`, between two actions. -/
def Conditions (α ω σ : K) (forth back : K → K → K) : Prop := ∀ x y, Between α ω x → Between α ω y →
  0 ≤ σ ∧ 0 ≤ forth x y ∧ forth x y ≤ 1 ∧ forth x y - back y x - σ * (y - x) = 0

theorem linear_imitate {i j : Fin n} {σ : K} (apart : i ≠ j) (h : Conditions α ω σ (f i · j ·) (f j · i ·)) :
    Linear α ω (imitate f) i j σ := fun x y hx hy => by
  simpa only [imitate, if_pos, if_neg apart, if_neg apart.symm, Semiring.add_zero] using
    AddCommGroup.sub_eq_zero_iff.1 (h x y hx hy).2.2.2

theorem improving_imitate (hαω : α < ω) (hS : IsSampling S)
    (h : ∀ i j, i ≠ j → ∃ σ, Conditions α ω σ (f i · j ·) (f j · i ·)) :
    IsRule α ω (imitate f) ∧ Improving α ω S (imitate f) := by
  have hα : Between α ω α := ⟨Std.le_refl _, Preorder.le_of_lt hαω⟩
  have hF : IsRule α ω (imitate f) := fun i x j y hx hy => by
    have range (apart : i ≠ j) : 0 ≤ f i x j y ∧ f i x j y ≤ 1 :=
      (h i j apart).elim fun _ hσ => ⟨(hσ x y hx hy).2.1, (hσ x y hx hy).2.2.1⟩
    clear h hS hα hx hy hαω
    exact ⟨fun k => by grind only [imitate], by simp only [imitate, sum_add, sum_single]; grobner⟩
  exact ⟨hF, improving_of_linear hαω hS hF imitating_imitate fun i j apart =>
    (h i j apart).imp fun _ hσ => ⟨(hσ α α hα hα).1, linear_imitate apart hσ⟩⟩

end Theory
