// What the ledger's two source files share.
#pragma once

#include "server/rules/ledger.h"

// The player's account, which is added if they have none. NULL when memory runs out.
Account *ledger_open_account(Ledger *ledger, uint32_t player);
