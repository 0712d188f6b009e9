-- Balls bounce among the pillars of the map's bottom left room, whose floor keeps changing.
function game.start()
  local map = scene:load_map("rooms")
  state.ground = map:layer("Ground")
  for index = 0, 199 do
    scene:add {
      x = 40 + index % 20 * 32, y = 56 + index // 20 * 64,
      body = {
        circle = 5, restitution = 1, friction = 0, linear_damping = 0,
        vx = math.random(-200, 200), vy = math.random(-200, 200),
      },
    }
  end
end

function game.update()
  state.ground:set_tile_at(math.random(800), math.random(800), math.random(1, 3))
end
