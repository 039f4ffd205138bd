#pragma once

#include "bml/timeline/block.h"
