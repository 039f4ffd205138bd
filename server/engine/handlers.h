/* What an instance does with each type of request. */
#pragma once

#include "server/engine/instance.h"

/* Handles a request that arrives `now`, and replies. Returns false if the reply was an error; the
 * request's issues then say why. Only a client that was added to the subscribers gets progress, and
 * may subscribe. Its blocks go on playing after it is removed. */
bool instance_receive(Instance *instance, Client *client, Request *request, BmlTime now);
