/* The VMC protocol: poses as OSC bundles over UDP, in Unity's names and axes. */
#pragma once

#include "libbml.h"

/* The standard sets of expression names, as bits. Each set describes the whole face, so a model
 * that has both moves twice as far if it is sent both. */
typedef enum { EXPRESSIONS_PRESETS = 1, EXPRESSIONS_ARKIT = 2, EXPRESSIONS_BOTH = 3 } Expressions;

typedef struct {
    char *character, *host, *port;
} VmcTarget;

/* Reads [CHARACTER=]HOST:PORT, where an IPv6 host is in brackets. The character is NULL if there is
 * none. Clear the target even if this returns false. */
bool vmc_target_read(const char *text, VmcTarget *target);
void vmc_target_clear(VmcTarget *target);

typedef struct VmcSender VmcSender;

/* Looks the host up, once. Returns NULL after saying why on standard error. */
VmcSender *vmc_open(const VmcTarget *target, Expressions expressions);
void vmc_close(VmcSender *sender);

/* Never waits: what cannot be sent now is dropped. */
void vmc_send(VmcSender *sender, const BmlAvatar *avatar, const BmlCharacter *character,
              BmlTime time);
