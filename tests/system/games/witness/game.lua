-- Moving nodes say in their text where they truly are, so a client's tracking can be checked.

game.title = "Witness"
game.size = { 800, 600 }
game.inputs = { move = { stick = "left" } }

local function add(name, fields)
  fields.name, fields.text = name, name
  return scene:add(fields)
end

local function add_tween(ease, y)
  add("tween", { x = 100, y = y }):run(action.move_to(700, y + 50, 1.5, { ease = ease }))
end

function game.start()
  scene.gravity = { 0, -400 }
  scene:add { body = { loop = { 0, 0, 800, 0, 800, 600, 0, 600 }, restitution = 1, friction = 0 } }
  add_tween("linear", 20)
  for row, family in ipairs { "", "_back", "_elastic", "_bounce" } do
    for column, form in ipairs { "in", "out", "in_out", "out_in" } do
      add_tween(form .. family, 100 * row + 20 * column)
    end
  end
  for index = 1, 24 do
    local body = { circle = 12, restitution = 1, vx = 250 - 20 * index, vy = -300 }
    add("ball", { x = 30 * index, y = 30 + 15 * (index % 3), body = body })
  end
  scene:add {
    name = "drifter", x = 400, y = 400, width = 8, height = 8, body = { circle = 4, vy = 250 },
  }
end

function game.join(player)
  add("brief", { x = 50, y = 50 }):run(action.sequence { action.wait(0.5), action.remove() })
  local ship = add("ship", { x = 600, y = 560 })
  player.data.ship = ship
  player:drive(ship, { kind = "top_down", speed = 120 })
end

-- Small pushes to a falling body are sent as nudges to a parabola, but only if nothing else of it
-- changes. So this one has no text, and is left to the checksums.
function game.update()
  local body = scene:find("drifter").body
  body.vy = body.vy + (match.tick % 20 == 0 and 12 or 0)
end

function game.after_physics()
  for _, name in ipairs { "tween", "ball", "brief", "ship" } do
    for _, node in ipairs(scene:find_all(name)) do
      node.text = string.format("%s %.3f %.3f", name, node.x, node.y)
    end
  end
end
