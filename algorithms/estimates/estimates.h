// Betweenness from a sample of pairs, with a guarantee.
//
// The draw. Take an ordered pair of different vertices at random, and let X be the share of its
// shortest paths that use a row, which is an edge or a vertex; 0 if there are none. X lies in
// [0, 1], and its mean m is the row's score, up to a factor. One search, from both ends at once
// (Borassi and Natale 2016), gives X for all rows. Sharing a pair over all its paths makes X^2 much
// less than X, which is what the bound feeds on (Pellegrina and Vandin 2023).
//
// The bound. For y >= -1 and 0 < a < 1, with p(a) = -ln(1 - a) - a (Fan, Grama and Liu 2015):
//
//   exp(a y - p(a) y^2) <= 1 + a y
//
// Put y = X, and take means: the left side has a mean of at most 1 + a m <= exp(a m). So with S the
// sum of X over N draws, and Q that of X^2, exp(a (S - N m) - p(a) Q) is a supermartingale that
// starts at 1. By Ville's inequality it ever reaches e^L with a chance of at most e^-L. The same
// holds for y = -X. So except with a chance of 2 e^-L, for all N at once,
//
//   |S / N - m| < (L + p(a) Q) / (a N)
//
// At its best a that is about sqrt(2 L Q) / N, an empirical Bernstein bound (Howard, Ramdas,
// McAuliffe and Sekhon 2021). The best a is not known beforehand, so sixteen are tried. A row that
// is allowed the share s of the risk, 1 - confidence, has L = ln(2 x 16 / (s x risk)). The shares
// add up to 1 and follow from the graph alone. So all bounds hold together, with that confidence.
//
// The rule. As they hold for all N, drawing may stop whenever they are narrow enough. Draws are
// numbered, sums are in fixed point, and N grows by stages that depend on counts alone. So the seed
// decides the bytes, and the cluster does not.
//
//   bound.h        that inequality, and how many draws a promise takes
//   pair_search.h  the shortest paths of one pair
//   sampling.h     a stage of draws
//   survey.h       what a draw and the exact run would cost
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::estimates {

// Adds --error and --relative-error to one of the two kinds of betweenness.
Algorithm WithEstimates(Algorithm exact);

}  // namespace edgewise::algorithms::estimates
