set_option warningAsError true  -- so that an unfinished proof is an error
set_option autoImplicit false
set_option linter.unusedVariables false
set_option linter.unusedSimpArgs false
set_option maxRecDepth 10000
set_option maxHeartbeats 1000000

namespace Schlag
open Lean.Grind Std

/-! # Definitions

From K. H. Schlag, "Why imitate, and if so, how?", Journal of Economic Theory 78 (1998), whose
equation numbers these are. Actions (`Fin n`) and individuals (`Fin N`) count from 0. -/

/-- Core Lean has no real numbers. What holds in every ordered field holds for them. -/
class OrderedField (K : Type) extends Field K, LE K, LT K, IsLinearOrder K, LawfulOrderLT K,
    OrderedRing K where
  [decideLE : DecidableLE K] [decideLT : DecidableLT K] [decideEq : DecidableEq K]

attribute [implicit_reducible, instance] OrderedField.decideLE OrderedField.decideLT OrderedField.decideEq
attribute [local instance] Semiring.natCast
instance : OrderedField Rat where

variable {K ι κ : Type} [OrderedField K] {n N : Nat}

def max (a b : K) : K := if a ≤ b then b else a
def min (a b : K) : K := if a ≤ b then a else b
def abs (a : K) : K := if 0 ≤ a then a else -a
abbrev Between (low high t : K) : Prop := low ≤ t ∧ t ≤ high

def sum (f : ι → K) : List ι → K
  | [] => 0
  | a :: rest => f a + sum f rest

local macro "∑ " a:ident " ∈ " l:term ", " f:term:67 : term => `(sum (fun $a => $f) $l)
local macro "∑ " a:ident ", " f:term:67 : term => `(sum (fun $a => $f) (List.finRange _))

/-- A payoff distribution of finite support, as pairs (payoff, probability). -/
abbrev Arm (K : Type) := List (K × K)

def expect (P : List (ι × K)) (f : ι → K) : K := ∑ o ∈ P, o.2 * f o.1
def mean (P : Arm K) : K := expect P fun x => x

abbrev IsArm (α ω : K) (P : Arm K) : Prop :=
  (∀ o ∈ P, Between α ω o.1 ∧ 0 ≤ o.2) ∧ expect P (fun _ => 1) = 1

abbrev IsBandit (α ω : K) (b : Fin n → Arm K) : Prop := ∀ i, IsArm α ω (b i)

/-- A symmetric sampling procedure: `S c d` is the chance that `c` samples `d`. -/
abbrev IsSampling (S : Fin N → Fin N → K) : Prop :=
  2 ≤ N ∧ ∀ c, S c c = 0 ∧ ∑ d, S c d = 1 ∧ ∀ d, 0 ≤ S c d ∧ S c d = S d c

def randomSampling (N : Nat) (c d : Fin N) : K := if c = d then 0 else 1 / ((N : K) - 1)

/-- (1): `F i x j y k` is the chance of choosing `k`, after `i` paid `x` and a sampled `j` paid `y`. -/
abbrev Rule (K : Type) (n : Nat) := Fin n → K → Fin n → K → Fin n → K

abbrev IsLaw (p : Fin n → K) : Prop := (∀ k, 0 ≤ p k) ∧ ∑ k, p k = 1

def IsRule (α ω : K) (F : Rule K n) : Prop :=
  ∀ i x j y, Between α ω x → Between α ω y → IsLaw (F i x j y)

def Imitating (α ω : K) (F : Rule K n) : Prop :=
  ∀ i x j y k, Between α ω x → Between α ω y → k ≠ i → k ≠ j → F i x j y k = 0

/-- (2): the induced switching probabilities. -/
def switching (F : Rule K n) (b : Fin n → Arm K) (i j k : Fin n) : K :=
  expect (b i) fun x => expect (b j) fun y => F i x j y k

/-- (3): in the state `s`, next round's expected payoff less this round's average. -/
def expectedImprovement (S : Fin N → Fin N → K) (F : Rule K n) (b : Fin n → Arm K)
    (s : Fin N → Fin n) : K :=
  (∑ c, ∑ d, S c d * ∑ k, switching F b (s c) (s d) k * mean (b k)) / N - (∑ c, mean (b (s c))) / N

/-- Section 5.1: expected improvement is never negative, whatever the bandit and the state. -/
def Improving (α ω : K) (S : Fin N → Fin N → K) (F : Rule K n) : Prop :=
  ∀ b s, IsBandit α ω b → 0 ≤ expectedImprovement S F b s

/-- The rule that copies the sampled action with the chance `f i x j y`, and otherwise stays. -/
def imitate (f : Fin n → K → Fin n → K → K) : Rule K n := fun i x j y k =>
  (if k = j then f i x j y else 0) + (if k = i then 1 - f i x j y else 0)

/-- With the chance `μ i x j y` a uniformly random action, and otherwise `F`. -/
def mutate (μ : Fin n → K → Fin n → K → K) (F : Rule K n) : Rule K n := fun i x j y k =>
  (1 - μ i x j y) * F i x j y k + μ i x j y / n

/-- An action as the number that a formula sees, counting from 1. -/
def label (i : Fin n) : K := OfNat.ofNat (i.val + 1)
