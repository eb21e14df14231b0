/-! # Dominant rules, and the variance of one round (Section 9) -/

/-- An improving rule whose expected improvement is never below that of another. -/
def Dominant (α ω : K) (S : Fin N → Fin N → K) (F : Rule K n) : Prop :=
  IsRule α ω F ∧ Improving α ω S F ∧ ∀ G, IsRule α ω G → Improving α ω S G →
    ∀ b s, IsBandit α ω b → expectedImprovement S G b s ≤ expectedImprovement S F b s

/-- The expectation of `f` over one independent draw from each of the distributions. -/
def expectAll : List (List (ι × K)) → (List ι → K) → K
  | [], f => f []
  | P :: others, f => expect P fun a => expectAll others fun rest => f (a :: rest)

/-- The expectation of `f` over next round's state. Everybody draws a payoff. Then, independently,
everybody samples and chooses. -/
def expectNext (S : Fin N → Fin N → K) (F : Rule K n) (b : Fin n → Arm K) (s : Fin N → Fin n)
    (f : List (Fin n) → K) : K :=
  expectAll ((List.finRange N).map fun c => b (s c)) fun payoffs =>
    let payoff (c : Fin N) := payoffs.getD c 0
    let choice (c : Fin N) := (List.finRange n).map fun k => (k, ∑ d, S c d * F (s c) (payoff c) (s d) (payoff d) k)
    expectAll ((List.finRange N).map choice) f

/-- The variance of next round's average expected payoff. -/
def variance (S : Fin N → Fin N → K) (F : Rule K n) (b : Fin n → Arm K) (s : Fin N → Fin n) : K :=
  let average (next : List (Fin n)) := (∑ k ∈ next, mean (b k)) / N
  expectNext S F b s (fun next => average next * average next)
    - expectNext S F b s average * expectNext S F b s average

/-- The "if" of Proposition 1: the largest switching rate makes a rule dominant. -/
theorem dominant_of_linear {α ω σ : K} {S : Fin N → Fin N → K} {F : Rule K n} (hαω : α < ω) (hS : IsSampling S)
    (hF : IsRule α ω F) (hI : Imitating α ω F) (largest : σ = 1 / (ω - α))
    (linear : ∀ i j, i ≠ j → Linear α ω F i j σ) : Dominant α ω S F := by
  have sign : 0 ≤ σ := largest ▸ Preorder.le_of_lt (reciprocal_pos (OrderedAdd.sub_pos_iff.2 hαω)).1
  refine ⟨hF, improving_of_linear hαω hS hF hI fun i j apart => ⟨σ, sign, linear i j apart⟩, ?_⟩
  intro G hG improving b s hb
  obtain ⟨hGI, rates⟩ := (theorem1 hαω hS hG).1 improving
  refine (Field.IsOrdered.mul_le_mul_iff_of_pos_left (twice_size_pos hS)).1 ?_
  rw [improvement_by_pairs hS hF hb, improvement_by_pairs hS hG hb]
  refine sum_le fun c _ => sum_le fun d _ => OrderedRing.mul_le_mul_of_nonneg_left ?_ ((hS.2 c).2.2 d).1
  rw [pair_of_imitating hI hb, pair_of_imitating hGI hb]
  by_cases same : s c = s d
  · simp only [same, AddCommGroup.sub_self, Std.le_refl]
  · obtain ⟨τ, bounds, linearG, _⟩ := rates _ _ same
    rw [equation10 hb linearG, equation10 hb (linear _ _ same)]
    simp only [Semiring.mul_assoc, ← Semiring.pow_two]
    exact OrderedRing.mul_le_mul_of_nonneg_right (largest ▸ bounds.2) (square _)
