// Where two pieces of a floor or wall meet, each has a side and a corner that the other covers.
// Pushing from those is what makes things catch. A body that a face holds back cannot reach
// anything that lies wholly behind that face, so such pushes can be recognised and dropped, with
// no record of which pieces are neighbours.
#pragma once

#include "shared/physics/manifold.h"

// How far the piece reaches along a unit vector, measured from `origin`.
float seams_extent(const PlacedPiece *placed, Vec2 direction, Vec2 origin);

// Finds the normal of the piece's flat side that looks along `outward`, to within a degree.
bool seams_find_face(const PlacedPiece *placed, Vec2 outward, Vec2 *face);

// A piece, and the direction in which it would push some visitor.
typedef struct {
    PlacedPiece piece;
    Vec2 outward;
} Push;

// Whether `cover` makes `other` needless. A round visitor feels the slightest tilt, whereas one
// with corners needs every push that is nearly level to hold it up.
bool seams_covers(const Push *cover, const Push *other, bool round_visitor);
