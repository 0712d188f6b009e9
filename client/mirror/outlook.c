#include "client/mirror/outlook.h"

static bool is_same(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

void outlook_set_view(Outlook *outlook, Vec2 size) {
    outlook->is_view_sent &= is_same(size, outlook->view);
    outlook->view = size;
    outlook->has_view = true;
}

void outlook_set_watch(Outlook *outlook, const Watch *watch) {
    const Watch *last = &outlook->watch;
    outlook->is_watch_sent &= watch->player == last->player &&
                              is_same(watch->center, last->center) &&
                              is_same(watch->size, last->size);
    outlook->watch = *watch;
    outlook->has_watch = true;
}

void outlook_advance(Outlook *outlook, Transport *transport, PeerId peer, double now) {
    const bool owes_watch = outlook->has_watch && !outlook->is_watch_sent;
    const bool owes_view = outlook->has_view && !outlook->is_view_sent;
    if (now < outlook->next_send || !(owes_watch || owes_view)) {
        return;
    }
    if (owes_watch) {
        company_send_watch(transport, peer, &outlook->watch);
    }
    if (owes_view) {
        company_send_view(transport, peer, outlook->view);
    }
    outlook->is_watch_sent = outlook->has_watch;
    outlook->is_view_sent = outlook->has_view;
    outlook->next_send = now + 1.0 / OUTLOOK_SENDS_PER_SECOND;
}
