#include "server/stage/rota.h"

/* Between slices the loop reads mail, finds who else is due, and wakes the network. */
static const BmlTime slice = MILLISECONDS(2);

/* A run that seems longer was probably cut into by the system. */
static const BmlTime longest_credible_run = MILLISECONDS(20);

static const BmlTime half_life = BML_SECOND;
static const float first_rank_microseconds = 250;

/* Recent time goes on fading while a turn waits, which is worth a rank every half-life. */
static Turn *most_deserving(const Rota *rota) {
    Turn *best = NULL;
    BmlTime least = BML_NEVER;
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        Turn *first = TAILQ_FIRST(&rota->ranks[rank]);
        if (first && first->worked_before + rank * half_life < least) {
            best = first;
            least = first->worked_before + rank * half_life;
        }
    }
    return best;
}

static void on_idle(uv_idle_t *idle) {
    Rota *rota = idle->data;
    BmlTime now = uptime();
    Turn *turn = NULL;
    for (BmlTime end = now + slice; (turn = most_deserving(rota)) && now < end;) {
        BmlTime start = now;
        rota->run(turn);
        now = uptime();
        BmlTime spent = earlier(now - start, longest_credible_run);
        float fading = exp2f((float)(turn->last_run - now) / (float)half_life);
        turn->recent_microseconds = turn->recent_microseconds * fading + (float)spent;
        turn->last_run = now;
        rota->worked += spent;
    }
    if (!turn) {
        uv_idle_stop(idle);
    }
}

void rota_init(Rota *rota, uv_loop_t *loop, void (*run)(Turn *turn)) {
    *rota = (Rota){.run = run};
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        TAILQ_INIT(&rota->ranks[rank]);
    }
    uv_idle_init(loop, &rota->idle);
    rota->idle.data = rota;
}

void rota_close(Rota *rota) {
    uv_close((uv_handle_t *)&rota->idle, NULL);
}

void rota_enter(Rota *rota, Turn *turn) {
    int rank = ilogbf(1 + turn->recent_microseconds / first_rank_microseconds);
    turn->rank = &rota->ranks[earlier(rank, RANK_COUNT - 1)];
    turn->worked_before = rota->worked;
    TAILQ_INSERT_TAIL(turn->rank, turn, link);
    uv_idle_start(&rota->idle, on_idle);
}

BmlTime rota_withdraw(const Rota *rota, Turn *turn) {
    if (!turn->rank) {
        return 0;
    }
    TAILQ_REMOVE(turn->rank, turn, link);
    turn->rank = NULL;
    return rota->worked - turn->worked_before;
}
