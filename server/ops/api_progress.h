// The routes that show what games have stored: high scores, and each player's progress.
#pragma once

#include "server/ops/api.h"

HttpReply api_progress_tables(const ApiCall *call);
HttpReply api_progress_table(const ApiCall *call);
HttpReply api_progress_players(const ApiCall *call);
