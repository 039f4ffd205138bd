#pragma once

#include "base/xml/document.h"
