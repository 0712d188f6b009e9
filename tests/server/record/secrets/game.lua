-- version_1.jgr was recorded with these very bytes: 320 ticks, with 2 bots.
game.size = { 320, 240 }
game.inputs = { move = { stick = "left" } }
game.progress = true

function game.start()
  state.count = 0
  state.coin = scene:add { texture = "coin", x = 90000, y = 10 }
  match:every(0.25, "shuffle")
end

function game.join(player)
  player.data.hero = scene:add { texture = "coin", x = 100, y = 100, visible_to = player }
  player:drive(player.data.hero, { kind = "top_down", speed = 100, acceleration = 400 })
  player.hud:add { text = player.name }
end

function game.leave(player) player.data.hero:remove() end

function game.shuffle()
  state.count = state.count + 1
  local players = match:players()
  state.coin.visible_to = players[state.count % (#players + 1)]
  if state.spark then state.spark:remove() end
  state.spark = scene:add { x = math.random(300), y = 20 }
  state.spark:burst("sparkle")
end
