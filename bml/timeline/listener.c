#include "bml/timeline/listener.h"

void listener_notify(Listener *listener, const Block *block, BmlNoticeKind kind, Report *report) {
    if (listener->callbacks.on_notice && (kind == BML_SCHEDULED || report->issues.count > 0)) {
        BmlNotice notice = {kind,
                            block->id,
                            block->sender,
                            block->start,
                            block->end,
                            report->issues.items,
                            report->issues.count};
        listener->block = block;
        listener->callbacks.on_notice(listener->callbacks.context, &notice);
    }
    report_clear(report);
}

void listener_play(Listener *listener, const Block *block, BmlSound sound) {
    if (listener->callbacks.on_sound) {
        sound.block = block->id;
        listener->block = block;
        listener->callbacks.on_sound(listener->callbacks.context, &sound);
    }
}
