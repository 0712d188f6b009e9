-- Every shape and joint, with sleepers, bullets and queries.
local note = require("arithmetic").note
local bodies = {}

local SHAPES = {
  { circle = 11 },
  { rect = { 26, 14 } },
  { polygon = { -12, -9, 13, -7, 2, 14 } },
  { polygon = { 0, 18, 4, 5, 17, 4, 6, -3, 10, -16, 0, -7, -10, -16, -6, -3, -17, 4, -4, 5 } },
  { shapes = { { circle = 7, center = { -11, 0 } }, { rect = { 22, 5 }, center = { 3, 1 } } } },
}

function bodies.add_room(left)
  return scene:add {
    x = left, body = { loop = { 0, 0, 800, 0, 800, 600, 0, 600 }, category = "wall" },
  }
end

function bodies.build_heap(left)
  local room = bodies.add_room(left)
  room:add { body = { chain = { 0, 90, 120, 30, 260, 10, 330, 0 }, category = "wall" } }
  room:add { body = { edge = { 560, 200, 760, 210 }, one_way = true } }
  local mill = room:add { x = 400, y = 70 }
  mill:add { rotation = 0.4, body = { rect = { 120, 8 }, dynamic = false } }
  mill:run(action.forever(action.rotate_by(2 * math.pi, 3)))
  for i = 0, 59 do
    local body = room:add {
      name = "junk", x = 220 + i % 10 * 40, y = 180 + i // 10 * 42, rotation = math.random() * 6,
      body = SHAPES[i % #SHAPES + 1],
    }.body
    body.category, body.restitution, body.friction = "junk", i % 3 * 0.3, math.random()
    body.linear_damping, body.angular_damping = i % 2 * 0.1, i % 4 * 0.2
    body.contacts, body.separations = { wall = "touch", bullet = "touch" }, { hero = "touch" }
  end
end

function bodies.build_machines(left)
  bodies.add_room(left)
  local function add(x, y)
    return scene:add { x = left + x, y = y, body = { rect = { 28, 8 }, category = "junk" } }
  end
  local last
  for i = 1, 8 do
    local link = add(200 + 30 * i, 500)
    scene:joint { kind = "pin", a = link, b = last, anchor = { left + 185 + 30 * i, 500 } }
    last = link
  end
  scene:joint { kind = "fixed", a = add(470, 500), b = last }
  scene:joint { kind = "pin", a = add(300, 260), motor_speed = 4 }
  scene:joint { kind = "spring", a = add(600, 300), anchor_b = { left + 650, 450 }, frequency = 1 }
  scene:joint { kind = "limit", a = add(150, 400), anchor_b = { left + 60, 380 } }
  scene:joint { kind = "slide", a = add(700, 200), axis = { 1, 2 }, min = -60, max = 40 }
end

-- It falls asleep, and is knocked awake now and then.
function bodies.build_stack(left)
  bodies.add_room(left)
  for i = 0, 5 do
    state.top = scene:add { x = left + 400, y = 15 + 30 * i, body = { rect = { 30, 30 } } }
  end
end

function bodies.shoot()
  local angle = math.random() * math.pi
  scene:add {
    x = math.random(2) * 1000 - 600, y = 560,
    body = {
      circle = 2, density = 9, category = "bullet", precise = math.random(2) == 1,
      vx = 6000 * math.cos(angle), vy = -6000 * math.sin(angle), restitution = 0.5,
    },
  }:run(action.sequence { action.wait(1), action.remove() })

  local junk = scene:find_all("junk")
  local node = junk[math.random(#junk)]
  node.body:impulse(0, 400 * node.body.mass, node.x + 5, node.y)
  node.body:torque(9000 * node.body.mass)
  if node.body.circle then node.body.circle = math.random(6, 14) end
  if math.random(8) == 1 then
    node:clone():teleport(math.random(100, 700), 450)
    node:remove()
  end
  if match.tick % 400 < 24 then state.top.body:force(2000 * state.top.body.mass, 0) end
end

function bodies.look()
  local seen, hit = scene:ray(math.random(800), 590, math.random(800), -10)
  if seen then
    note("ray", seen.id, hit.x, hit.y, hit.normal_x, hit.distance, #scene:at(hit.x, hit.y - 2))
  end
  local near = scene:near(math.random(800), 30, 50)
  if near[2] and near[1]:intersects(near[2]) then note("overlap", near[2].id) end
end

function bodies.touch(node, other, hit)
  note("touch", node.id, other.id, hit.x, hit.y, hit.normal_x, hit.normal_y, hit.impulse)
end

return bodies
