/* Lowers the face elements of BML 1.0. Each returns false, after a warning, to drop the behaviour.
 */
#pragma once

#include "bml/bml10/element.h"

/* A <faceLexeme> or a <faceFacs>. */
bool bml10_lower_face_part(Element element);

/* A <face> or a <faceShift>. */
bool bml10_lower_face(Element element);
