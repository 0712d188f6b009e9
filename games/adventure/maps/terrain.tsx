<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="terrain" tilewidth="48" tileheight="48" tilecount="162" columns="18">
 <image source="terrain.svg" width="864" height="432"/>
 <tile id="54">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,7 23.2,12.3 20.8,17 17,20.8 12.3,23.2 7,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="55">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 41,24 35.7,23.2 31,20.8 27.2,17 24.8,12.3 24,7 24,0 48,0"/></object>
  </objectgroup>
 </tile>
 <tile id="56">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="57">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,41 24.8,35.7 27.2,31 31,27.2 35.7,24.8 41,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="58">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,7 23.2,12.3 20.8,17 17,20.8 12.3,23.2 7,24 0,24 0,0"/></object>
   <object id="2" x="0" y="0"><polygon points="24,48 24,41 24.8,35.7 27.2,31 31,27.2 35.7,24.8 41,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="59">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="60">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,41 23.2,35.7 20.8,31 17,27.2 12.3,24.8 7,24 0,24 0,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="61">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,24 7,24 12.3,24.8 17,27.2 20.8,31 23.2,35.7 24,41 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="62">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="63">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 41,24 35.7,23.2 31,20.8 27.2,17 24.8,12.3 24,7 24,0 48,0"/></object>
   <object id="2" x="0" y="0"><polygon points="0,24 7,24 12.3,24.8 17,27.2 20.8,31 23.2,35.7 24,41 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="64">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 41,24 35.7,24.8 31,27.2 27.2,31 24.8,35.7 24,41 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="65">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="66">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,7 24.8,12.3 27.2,17 31,20.8 35.7,23.2 41,24 48,24 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="67">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 7,24 12.3,23.2 17,20.8 20.8,17 23.2,12.3 24,7 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="68">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="70" duration="600"/>
   <frame tileid="71" duration="600"/>
   <frame tileid="68" duration="600"/>
   <frame tileid="69" duration="600"/>
  </animation>
 </tile>
 <tile id="69">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="71" duration="640"/>
   <frame tileid="68" duration="640"/>
   <frame tileid="69" duration="640"/>
   <frame tileid="70" duration="640"/>
  </animation>
 </tile>
 <tile id="70">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="68" duration="680"/>
   <frame tileid="69" duration="680"/>
   <frame tileid="70" duration="680"/>
   <frame tileid="71" duration="680"/>
  </animation>
 </tile>
 <tile id="71">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="69" duration="720"/>
   <frame tileid="70" duration="720"/>
   <frame tileid="71" duration="720"/>
   <frame tileid="68" duration="720"/>
  </animation>
 </tile>
 <tile id="72">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,11 23.4,15 21.5,18.6 18.6,21.5 15,23.4 11,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="73">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 37,24 33,23.4 29.4,21.5 26.5,18.6 24.6,15 24,11 24,0 48,0"/></object>
  </objectgroup>
 </tile>
 <tile id="74">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="75">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,37 24.6,33 26.5,29.4 29.4,26.5 33,24.6 37,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="76">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,11 23.4,15 21.5,18.6 18.6,21.5 15,23.4 11,24 0,24 0,0"/></object>
   <object id="2" x="0" y="0"><polygon points="24,48 24,37 24.6,33 26.5,29.4 29.4,26.5 33,24.6 37,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="77">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="78">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,37 23.4,33 21.5,29.4 18.6,26.5 15,24.6 11,24 0,24 0,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="79">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,24 11,24 15,24.6 18.6,26.5 21.5,29.4 23.4,33 24,37 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="80">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="81">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 37,24 33,23.4 29.4,21.5 26.5,18.6 24.6,15 24,11 24,0 48,0"/></object>
   <object id="2" x="0" y="0"><polygon points="0,24 11,24 15,24.6 18.6,26.5 21.5,29.4 23.4,33 24,37 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="82">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 37,24 33,24.6 29.4,26.5 26.5,29.4 24.6,33 24,37 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="83">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="84">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,11 24.6,15 26.5,18.6 29.4,21.5 33,23.4 37,24 48,24 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="85">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 11,24 15,23.4 18.6,21.5 21.5,18.6 23.4,15 24,11 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="86">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="87">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="88">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="89">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="90">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,21 23.9,21.9 23.4,22.8 22.8,23.4 21.9,23.9 21,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="91">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 27,24 26.1,23.9 25.2,23.4 24.6,22.8 24.1,21.9 24,21 24,0 48,0"/></object>
  </objectgroup>
 </tile>
 <tile id="92">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="93">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,27 24.1,26.1 24.6,25.2 25.2,24.6 26.1,24.1 27,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="94">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,21 23.9,21.9 23.4,22.8 22.8,23.4 21.9,23.9 21,24 0,24 0,0"/></object>
   <object id="2" x="0" y="0"><polygon points="24,48 24,27 24.1,26.1 24.6,25.2 25.2,24.6 26.1,24.1 27,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="95">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="96">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,27 23.9,26.1 23.4,25.2 22.8,24.6 21.9,24.1 21,24 0,24 0,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="97">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,24 21,24 21.9,24.1 22.8,24.6 23.4,25.2 23.9,26.1 24,27 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="98">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="99">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 27,24 26.1,23.9 25.2,23.4 24.6,22.8 24.1,21.9 24,21 24,0 48,0"/></object>
   <object id="2" x="0" y="0"><polygon points="0,24 21,24 21.9,24.1 22.8,24.6 23.4,25.2 23.9,26.1 24,27 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="100">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 27,24 26.1,24.1 25.2,24.6 24.6,25.2 24.1,26.1 24,27 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="101">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="102">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,21 24.1,21.9 24.6,22.8 25.2,23.4 26.1,23.9 27,24 48,24 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="103">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 21,24 21.9,23.9 22.8,23.4 23.4,22.8 23.9,21.9 24,21 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="104">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="105">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="106">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="107">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="126">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,7 23.2,12.3 20.8,17 17,20.8 12.3,23.2 7,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="127">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 41,24 35.7,23.2 31,20.8 27.2,17 24.8,12.3 24,7 24,0 48,0"/></object>
  </objectgroup>
 </tile>
 <tile id="128">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="129">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,41 24.8,35.7 27.2,31 31,27.2 35.7,24.8 41,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="130">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,7 23.2,12.3 20.8,17 17,20.8 12.3,23.2 7,24 0,24 0,0"/></object>
   <object id="2" x="0" y="0"><polygon points="24,48 24,41 24.8,35.7 27.2,31 31,27.2 35.7,24.8 41,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="131">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="132">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,41 23.2,35.7 20.8,31 17,27.2 12.3,24.8 7,24 0,24 0,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="133">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,24 7,24 12.3,24.8 17,27.2 20.8,31 23.2,35.7 24,41 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="134">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="135">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 41,24 35.7,23.2 31,20.8 27.2,17 24.8,12.3 24,7 24,0 48,0"/></object>
   <object id="2" x="0" y="0"><polygon points="0,24 7,24 12.3,24.8 17,27.2 20.8,31 23.2,35.7 24,41 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="136">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 41,24 35.7,24.8 31,27.2 27.2,31 24.8,35.7 24,41 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="137">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="138">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,7 24.8,12.3 27.2,17 31,20.8 35.7,23.2 41,24 48,24 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="139">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 7,24 12.3,23.2 17,20.8 20.8,17 23.2,12.3 24,7 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="140">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="142" duration="600"/>
   <frame tileid="143" duration="600"/>
   <frame tileid="140" duration="600"/>
   <frame tileid="141" duration="600"/>
  </animation>
 </tile>
 <tile id="141">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="143" duration="640"/>
   <frame tileid="140" duration="640"/>
   <frame tileid="141" duration="640"/>
   <frame tileid="142" duration="640"/>
  </animation>
 </tile>
 <tile id="142">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="140" duration="680"/>
   <frame tileid="141" duration="680"/>
   <frame tileid="142" duration="680"/>
   <frame tileid="143" duration="680"/>
  </animation>
 </tile>
 <tile id="143">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
  <animation>
   <frame tileid="141" duration="720"/>
   <frame tileid="142" duration="720"/>
   <frame tileid="143" duration="720"/>
   <frame tileid="140" duration="720"/>
  </animation>
 </tile>
 <tile id="144">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,13 23.5,16.4 21.9,19.5 19.5,21.9 16.4,23.5 13,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="145">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 35,24 31.6,23.5 28.5,21.9 26.1,19.5 24.5,16.4 24,13 24,0 48,0"/></object>
  </objectgroup>
 </tile>
 <tile id="146">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 0,24 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="147">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,35 24.5,31.6 26.1,28.5 28.5,26.1 31.6,24.5 35,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="148">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,13 23.5,16.4 21.9,19.5 19.5,21.9 16.4,23.5 13,24 0,24 0,0"/></object>
   <object id="2" x="0" y="0"><polygon points="24,48 24,35 24.5,31.6 26.1,28.5 28.5,26.1 31.6,24.5 35,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="149">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="150">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,48 24,35 23.5,31.6 21.9,28.5 19.5,26.1 16.4,24.5 13,24 0,24 0,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="151">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,24 13,24 16.4,24.5 19.5,26.1 21.9,28.5 23.5,31.6 24,35 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="152">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="153">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,24 35,24 31.6,23.5 28.5,21.9 26.1,19.5 24.5,16.4 24,13 24,0 48,0"/></object>
   <object id="2" x="0" y="0"><polygon points="0,24 13,24 16.4,24.5 19.5,26.1 21.9,28.5 23.5,31.6 24,35 24,48 0,48"/></object>
  </objectgroup>
 </tile>
 <tile id="154">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,24 35,24 31.6,24.5 28.5,26.1 26.1,28.5 24.5,31.6 24,35 24,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="155">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 48,24 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="156">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="24,0 24,13 24.5,16.4 26.1,19.5 28.5,21.9 31.6,23.5 35,24 48,24 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="157">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="0,48 0,24 13,24 16.4,23.5 19.5,21.9 21.9,19.5 23.5,16.4 24,13 24,0 48,0 48,48"/></object>
  </objectgroup>
 </tile>
 <tile id="158">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="159">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="160">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <tile id="161">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0"><polygon points="48,0 48,48 0,48 0,0"/></object>
  </objectgroup>
 </tile>
 <wangsets>
  <wangset name="meadow" type="corner" tile="32">
   <wangcolor name="meadow" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="18" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="19" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="20" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="21" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="22" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="23" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="24" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="25" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="26" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="27" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="28" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="29" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="30" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="31" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="32" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="33" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="34" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="35" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="trail" type="corner" tile="50">
   <wangcolor name="trail" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="36" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="37" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="38" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="39" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="40" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="41" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="42" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="43" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="44" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="45" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="46" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="47" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="48" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="49" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="50" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="51" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="52" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="53" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="water" type="corner" tile="68">
   <wangcolor name="water" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="54" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="55" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="56" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="57" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="58" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="59" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="60" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="61" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="62" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="63" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="64" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="65" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="66" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="67" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="68" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="69" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="70" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="71" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="cliff" type="corner" tile="86">
   <wangcolor name="cliff" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="72" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="73" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="74" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="75" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="76" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="77" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="78" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="79" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="80" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="81" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="82" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="83" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="84" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="85" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="86" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="87" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="88" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="89" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="wall" type="corner" tile="104">
   <wangcolor name="wall" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="90" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="91" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="92" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="93" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="94" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="95" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="96" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="97" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="98" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="99" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="100" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="101" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="102" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="103" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="104" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="105" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="106" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="107" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="carpet" type="corner" tile="122">
   <wangcolor name="carpet" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="108" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="109" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="110" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="111" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="112" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="113" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="114" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="115" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="116" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="117" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="118" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="119" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="120" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="121" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="122" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="123" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="124" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="125" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="lava" type="corner" tile="140">
   <wangcolor name="lava" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="126" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="127" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="128" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="129" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="130" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="131" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="132" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="133" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="134" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="135" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="136" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="137" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="138" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="139" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="140" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="141" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="142" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="143" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
  <wangset name="rock" type="corner" tile="158">
   <wangcolor name="rock" color="#ff0000" tile="-1" probability="1"/>
   <wangtile tileid="144" wangid="0,0,0,0,0,0,0,1"/>
   <wangtile tileid="145" wangid="0,1,0,0,0,0,0,0"/>
   <wangtile tileid="146" wangid="0,1,0,0,0,0,0,1"/>
   <wangtile tileid="147" wangid="0,0,0,1,0,0,0,0"/>
   <wangtile tileid="148" wangid="0,0,0,1,0,0,0,1"/>
   <wangtile tileid="149" wangid="0,1,0,1,0,0,0,0"/>
   <wangtile tileid="150" wangid="0,1,0,1,0,0,0,1"/>
   <wangtile tileid="151" wangid="0,0,0,0,0,1,0,0"/>
   <wangtile tileid="152" wangid="0,0,0,0,0,1,0,1"/>
   <wangtile tileid="153" wangid="0,1,0,0,0,1,0,0"/>
   <wangtile tileid="154" wangid="0,1,0,0,0,1,0,1"/>
   <wangtile tileid="155" wangid="0,0,0,1,0,1,0,0"/>
   <wangtile tileid="156" wangid="0,0,0,1,0,1,0,1"/>
   <wangtile tileid="157" wangid="0,1,0,1,0,1,0,0"/>
   <wangtile tileid="158" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="159" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="160" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="161" wangid="0,1,0,1,0,1,0,1"/>
  </wangset>
 </wangsets>
</tileset>
