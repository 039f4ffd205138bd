#pragma once

#include "bml/speech/voice.h"
