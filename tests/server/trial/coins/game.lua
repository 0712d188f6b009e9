local prices = require("prices")

game.max_players = 3
game.pointer = true
game.categories = { "ship", "coin" }
game.inputs = { move = { stick = "left" }, boost = { button = { "space" } } }

function game.start()
  state.boosts, state.luck = 0, math.random(1000000)
  state.bell = scene:add { name = "bell", width = 10, height = 10, on_tap = "ring" }
end

function game.join(player)
  local ship = scene:add {
    x = 100, y = 100 * player.id, data = { pilot = player },
    body = { circle = 24, category = "ship", contacts = { coin = "collect" } },
  }
  player.data.ship, player.data.score = ship, 0
  player:drive(ship, { kind = "top_down", input = "move", speed = 300 })
end

function game.leave(player) player.data.ship:remove() end

function game.update()
  if state.cursed then error("cursed") end
  while state.stuck do state.boosts = 0 end
  for _, player in ipairs(match:players()) do
    if player:pressed("boost") then state.boosts = state.boosts + 1 end
  end
end

function game.ring(_, player, _, x) state.rung = { by = player, x = x } end

function game.collect(ship, coin)
  local pilot = ship.data.pilot
  pilot.data.score = pilot.data.score + prices.coin
  coin:remove()
end
