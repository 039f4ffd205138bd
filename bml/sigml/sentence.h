#pragma once

#include "bml/sigml/sigml.h"
