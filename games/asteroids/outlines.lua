-- The geometry of rocks. An outline is a list of corners in order of their angle about (0, 0).
-- That lets it be as concave as it likes, and yet never cross itself, which a body must not.

local TURN = 2 * math.pi
local CORNERS = 18
local LEAST_ANGLE = 0.08 -- Between neighbouring corners, lest they make a sliver.

---@alias Corner { x: number, y: number }

local outlines = {}

---Whole numbers take fewer bytes to send.
---@param value number
---@return integer
local function round(value) return math.floor(value + 0.5) end

---A lumpy ball, with three bites taken out of it. It will crack at those.
---@param radius number
---@return Corner[]
function outlines.random(radius)
  local outline = {}
  for index = 1, CORNERS do
    local angle = TURN * (index + 0.5 * math.random()) / CORNERS
    local reach = radius * ((index % 6 == 1 and 0.56 or 0.84) + 0.18 * math.random())
    outline[index] = { x = round(reach * math.cos(angle)), y = round(reach * math.sin(angle)) }
  end
  return outline
end

---Makes an outline of any corners, about their own middle.
---@param corners Corner[]
---@return { x: number, y: number, outline: Corner[] }
local function piece_of(corners)
  local x, y = 0, 0
  for _, corner in ipairs(corners) do
    x, y = x + corner.x / #corners, y + corner.y / #corners
  end
  local around = {}
  for index, corner in ipairs(corners) do
    local right, up = round(corner.x - x), round(corner.y - y)
    around[index] = { x = right, y = up, angle = math.atan(up, right) }
  end
  table.sort(around, function(a, b) return a.angle < b.angle end)

  local outline, last_angle = {}, around[#around].angle - TURN
  for _, corner in ipairs(around) do
    if corner.angle - last_angle > LEAST_ANGLE and (corner.x ~= 0 or corner.y ~= 0) then
      outline[#outline + 1], last_angle = { x = corner.x, y = corner.y }, corner.angle
    end
  end
  return { x = x, y = y, outline = outline }
end

---The kink halfway along a crack that runs from the middle to a corner.
---@param corner Corner
---@param side number Positive for a kink to the left.
---@return Corner
local function kink(corner, side)
  return { x = corner.x / 2 - side * corner.y, y = corner.y / 2 + side * corner.x }
end

---Cracks an outline into wedges, which fit together where it was.
---@param outline Corner[]
---@param count integer
---@return { x: number, y: number, outline: Corner[] }[]
function outlines.split(outline, count)
  local pieces = {}
  for wedge = 1, count do
    local corners = {}
    for index = (wedge - 1) * #outline // count, wedge * #outline // count do
      corners[#corners + 1] = outline[index % #outline + 1]
    end
    local first, last = corners[1], corners[#corners]
    table.insert(corners, kink(first, 0.12))
    table.insert(corners, kink(last, 0.12))
    table.insert(corners, { x = 0, y = 0 })
    pieces[wedge] = piece_of(corners)
  end
  return pieces
end

---The flat list that shapes and bodies take.
---@param outline Corner[]
---@param scale number
---@return number[]
function outlines.polygon(outline, scale)
  local numbers = {}
  for _, corner in ipairs(outline) do
    table.insert(numbers, corner.x * scale)
    table.insert(numbers, corner.y * scale)
  end
  return numbers
end

return outlines
