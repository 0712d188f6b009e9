-- Coins cross the sky from right to left. Actions move them, so each is sent just once.

local sky = require "sky"

local FRAMES = { "coin1", "coin2", "coin3", "coin4", "coin5", "coin6" }
local MARGIN = 40 -- Far enough past an edge to be out of sight.
local SECONDS_TO_CROSS = 5

local coins = { SPEED = (sky.WIDTH + 2 * MARGIN) / SECONDS_TO_CROSS }

function coins.drop()
  local coin = scene:add {
    name = "coin", texture = FRAMES[1],
    x = sky.WIDTH + MARGIN, y = math.random(70, sky.CEILING - MARGIN),
    body = { circle = 19, dynamic = false, category = "coin" },
  }
  coin:run(action.forever(action.animate(FRAMES, 0.2)))
  coin:run(action.sequence {
    action.move_to(-MARGIN, coin.y, SECONDS_TO_CROSS),
    action.remove(),
  }, { key = "cross" })
end

---@param coin Node
---@return boolean # False if another ship was first.
function coins.take(coin)
  if coin.data.taken then return false end
  coin.data.taken = true
  coin:burst("sparkle")
  coin:cancel("cross")
  coin:run(action.sequence {
    action.group { action.fade_out(0.4), action.scale_to(0.2, 0.4) },
    action.remove(),
  })
  return true
end

return coins
