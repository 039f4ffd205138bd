#include "server/network/gate.h"

#include "server/common/log.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    char text[MAX_TOKEN_BYTES + 256];
} Header;

Peer gate_peer(struct lws *socket) {
    Peer peer = {""};
    lws_get_peer_simple(socket, peer.text, sizeof peer.text);
    return peer;
}

/* One that is too long must not pass for one that is absent. */
static Header header_of(struct lws *socket, enum lws_token_indexes index) {
    Header header = {""};
    return lws_hdr_copy(socket, header.text, sizeof header.text, index) < 0 ? (Header){"(too long)"}
                                                                            : header;
}

static bool header_is(struct lws *socket, const char *name_and_colon, const char *value) {
    Header header = {""};
    return lws_hdr_custom_copy(socket, header.text, sizeof header.text, name_and_colon,
                               (int)strlen(name_and_colon)) > 0 &&
           strcmp(header.text + strspn(header.text, " "), value) == 0;
}

/* A browser cannot give a WebSocket a header, so the query will do. */
static Header token_of_request(struct lws *socket) {
    static const char scheme[] = "Bearer ";
    static const char key[] = "token=";
    Header token = {""};
    Header given = header_of(socket, WSI_TOKEN_HTTP_AUTHORIZATION);
    if (strncasecmp(given.text, scheme, strlen(scheme)) == 0) {
        snprintf(token.text, sizeof token.text, "%s", given.text + strlen(scheme));
    }
    for (int i = 0; !*token.text && lws_hdr_fragment_length(socket, WSI_TOKEN_HTTP_URI_ARGS, i);
         i++) {
        if (lws_hdr_copy_fragment(socket, given.text, sizeof given.text, WSI_TOKEN_HTTP_URI_ARGS,
                                  i) > 0 &&
            strncmp(given.text, key, strlen(key)) == 0) {
            snprintf(token.text, sizeof token.text, "%s", given.text + strlen(key));
        }
    }
    for (char *space = strchr(token.text, ' '); space; space = strchr(space, ' ')) {
        *space = '+'; /* as it was typed, before the query was decoded */
    }
    return token;
}

/* Another site can open the viewer with a query, and so act through it. It sends no Origin then. */
static Header origin_of(struct lws *socket, Errand errand) {
    Header referrer = header_of(socket, WSI_TOKEN_HTTP_REFERER);
    bool may_be_from_elsewhere = *referrer.text ||
                                 header_is(socket, "sec-fetch-site:", "cross-site") ||
                                 header_is(socket, "sec-fetch-site:", "same-site");
    if (errand != ERRAND_PAGE || !may_be_from_elsewhere ||
        lws_hdr_total_length(socket, WSI_TOKEN_HTTP_URI_ARGS) == 0) {
        return header_of(socket, WSI_TOKEN_ORIGIN);
    }
    char *authority = strstr(referrer.text, "://");
    if (!authority) {
        return (Header){"null"};
    }
    *strchrnul(authority + strlen("://"), '/') = '\0';
    return referrer;
}

static Pass deny(Call call, Status status, const char *key, const char *value, const char *advice) {
    Pass pass = {.status = status};
    snprintf(pass.cause.text, sizeof pass.cause.text, "%s", advice);
    metric_add(&call.switchboard->exchange->quotas->metrics, METRIC_DENIALS, 1);
    log_event("denied", "peer=%s %s=%s", gate_peer(call.socket).text, key, log_quote(value).text);
    return pass;
}

static Pass check_sender(Call call, Errand errand) {
    const Access *access = &call.switchboard->options->access;
    Header host = header_of(call.socket, WSI_TOKEN_HOST);
    Header origin = origin_of(call.socket, errand);
    if (!access_allows_host(access, host.text)) {
        return deny(call, STATUS_FORBIDDEN, "host", host.text,
                    "this Host is not one of the daemon's names; see --allow-host");
    }
    Pass pass = {.status = STATUS_OK};
    if (*origin.text && strlen(origin.text) < sizeof pass.origin.text &&
        access_allows_origin(access, origin.text, host.text)) {
        memcpy(pass.origin.text, origin.text, strlen(origin.text));
    } else if (*origin.text && errand != ERRAND_LIBRARY) {
        return deny(call, STATUS_FORBIDDEN, "origin", origin.text,
                    "pages of this Origin may not use the daemon; see --allow-origin");
    }
    return pass;
}

/* The last few connections are kept for senders. */
static bool is_full(const Quotas *quotas, Right right) {
    const int64_t kept_part = 16;
    int64_t limit = quotas->limits.of[LIMIT_CONNECTIONS];
    return metric_read(&quotas->metrics, METRIC_CONNECTIONS) >=
           limit - (right == RIGHT_SEND ? 0 : limit / kept_part);
}

Pass gate_check(Call call, Errand errand, const char *character) {
    Quotas *quotas = call.switchboard->exchange->quotas;
    Pass pass = check_sender(call, errand);
    if (pass.status != STATUS_OK || errand < ERRAND_METRICS) {
        return pass;
    }
    Header token = token_of_request(call.socket);
    Origin origin = pass.origin;
    pass.right = access_right(&call.switchboard->options->access, token.text);
    if (pass.right == RIGHT_NONE) {
        pass = deny(
            call, STATUS_UNAUTHORIZED, "token", *token.text ? "wrong" : "missing",
            "the token is missing or wrong; give it as ?token=... or as Authorization: Bearer");
        pass.origin = origin;
    } else if (errand == ERRAND_CHARACTER && is_full(quotas, pass.right)) {
        pass.status = STATUS_UNAVAILABLE;
        pass.cause = quotas_refuse(quotas, LIMIT_CONNECTIONS, character);
    }
    return pass;
}
