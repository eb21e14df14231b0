/-! # Certificates

A polynomial is not negative if it is a sum of products of factors that are not. -/

section Certificates
open OrderedRing
variable {a b c : K}

def product : List K → List Nat → K
  | factor :: factors, power :: powers => factor ^ power * product factors powers
  | _, _ => 1

/-- Each row holds a weight, and a power for each factor. -/
def combination (factors : List K) : List (Nat × List Nat) → K
  | [] => 0
  | (weight, powers) :: rows => OfNat.ofNat weight * product factors powers + combination factors rows

def AllNonneg : List K → Prop
  | [] => True
  | factor :: factors => 0 ≤ factor ∧ AllNonneg factors

theorem pow_nonneg {m : Nat} (h : 0 ≤ a) : 0 ≤ a ^ m := by
  induction m <;> simp only [Semiring.pow_zero, Semiring.pow_succ, zero_le_one, mul_nonneg, *]

theorem pow_le {m : Nat} (h : 0 ≤ a) (le : a ≤ b) : a ^ m ≤ b ^ m := by
  induction m with
  | zero => simp only [Semiring.pow_zero, Std.le_refl]
  | succ m ih =>
    rw [Semiring.pow_succ, Semiring.pow_succ]
    exact Std.le_trans (mul_le_mul_of_nonneg_right ih h) (mul_le_mul_of_nonneg_left le (pow_nonneg (Std.le_trans h le)))

theorem product_nonneg : ∀ {factors : List K} {powers}, AllNonneg factors → 0 ≤ product factors powers
  | _ :: _, _ :: _, h => mul_nonneg (pow_nonneg h.1) (product_nonneg h.2)
  | [], _, _ | _ :: _, [], _ => zero_le_one

theorem certificate (factors : List K) : ∀ rows, AllNonneg factors → 0 ≤ combination factors rows
  | [], _ => Std.le_refl _
  | _ :: rows, h => Semiring.add_zero (0 : K) ▸
    OrderedAdd.add_le_add (mul_nonneg (ofNat_nonneg _) (product_nonneg h)) (certificate factors rows h)

theorem equal_iff : a = b ↔ ¬a < b ∧ ¬b < a :=
  ⟨fun h => h ▸ ⟨Preorder.lt_irrefl a, Preorder.lt_irrefl a⟩,
    fun h => Std.le_antisymm (LinearOrder.le_of_not_lt h.2) (LinearOrder.le_of_not_lt h.1)⟩

theorem square (a : K) : 0 ≤ a ^ 2 := sq_nonneg
theorem positive_product (a b : K) : 0 < a → 0 < b → 0 < a * b := mul_pos

theorem reciprocal_pos (h : 0 < a) : 0 < 1 / a ∧ a * (1 / a) = 1 := by
  rw [Field.div_eq_mul_inv, Semiring.one_mul]
  exact ⟨Field.IsOrdered.inv_pos_iff.2 h, Field.mul_inv_cancel (Preorder.ne_of_gt h)⟩

theorem reciprocal_neg (h : a < 0) : 1 / a < 0 ∧ a * (1 / a) = 1 := by
  rw [Field.div_eq_mul_inv, Semiring.one_mul]
  exact ⟨Field.IsOrdered.inv_neg_iff.2 h, Field.mul_inv_cancel (Preorder.ne_of_lt h)⟩

theorem max_pos (h : a ≤ b) : max a b = b := if_pos h
theorem max_neg (h : ¬a ≤ b) : max a b = a := if_neg h
theorem min_pos (h : a ≤ b) : min a b = a := if_pos h
theorem min_neg (h : ¬a ≤ b) : min a b = b := if_neg h
theorem abs_pos (h : 0 ≤ a) : abs a = a := if_pos h
theorem abs_neg (h : ¬0 ≤ a) : abs a = -a := if_neg h

theorem max_le (ha : a ≤ c) (hb : b ≤ c) : max a b ≤ c := iteInduction (motive := (· ≤ c)) (fun _ => hb) fun _ => ha
theorem le_min (ha : c ≤ a) (hb : c ≤ b) : c ≤ min a b := iteInduction (fun _ => ha) fun _ => hb

theorem le_max_left (h : c ≤ a) : c ≤ max a b := iteInduction (Std.le_trans h) fun _ => h
theorem le_max_right (h : c ≤ b) : c ≤ max a b :=
  iteInduction (fun _ => h) fun order => Std.le_trans h (Std.le_of_not_ge order)

theorem min_le_left (h : a ≤ c) : min a b ≤ c :=
  iteInduction (motive := (· ≤ c)) (fun _ => h) fun order => Std.le_trans (Std.le_of_not_ge order) h
theorem min_le_right (h : b ≤ c) : min a b ≤ c :=
  iteInduction (motive := (· ≤ c)) (fun order => Std.le_trans order h) fun _ => h

end Certificates

/-- Ring laws, propositional logic and linear arithmetic, with each `if` left whole. Linear arithmetic
overlooks an equation between products, so the second try spells equations as inequalities. -/
local macro "arithmetic" : tactic => `(tactic| first
  | grind -splitIte (splits := 40) only
  | simp only [equal_iff] at * <;> grind -splitIte (splits := 40) only)
