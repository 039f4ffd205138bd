/* Lowers the face behaviours. Each function returns false, after a warning, to drop its own. */
#pragma once

#include "bml/bml10/element.h"

bool bml10_lower_face_lexeme(Element element);
bool bml10_lower_face_facs(Element element);

/* <face> and <faceShift>, which hold lexemes and action units. */
bool bml10_lower_face(Element element);
