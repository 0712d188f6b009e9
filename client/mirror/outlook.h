// Keeps the server told of where a client looks: the size of its view, and what it watches.
#pragma once

#include "protocol/company.h"

enum { OUTLOOK_SENDS_PER_SECOND = 10 };

// All zero has nothing to tell.
typedef struct {
    Vec2 view;
    Watch watch;
    bool has_view, has_watch;
    bool is_view_sent, is_watch_sent; // Clear these for a server that has forgotten.
    double next_send;
} Outlook;

void outlook_set_view(Outlook *outlook, Vec2 size);
void outlook_set_watch(Outlook *outlook, const Watch *watch);
void outlook_advance(Outlook *outlook, Transport *transport, PeerId peer, double now);
