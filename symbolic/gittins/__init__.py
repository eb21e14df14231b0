"""The Bayesian side: arms with states, their Gittins indices, and the joint dynamic programme."""
